// All text reaches the page through textContent, so what users type is never markup.

import { request } from './request.js';

const count = new Intl.NumberFormat('en').format;
const percent = new Intl.NumberFormat('en', { style: 'percent', maximumSignificantDigits: 2 }).format;
const rate = (value) => (value > 0 && value < 1e-7 ? `< ${percent(1e-7)}` : percent(value));
const size = (bytes) => (bytes < 2 ** 20 ? `${Math.ceil(bytes / 2 ** 10)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`);

const lookup = (...answers) => (answers.some((answer) => answer.databaseAsked) ? 'The database was asked.' : 'The filter spared the database a lookup.');

const actions = {
	async check({ email }) {
		const query = new URLSearchParams({ email });
		const [account, block] = await Promise.all([request('GET', `signups?${query}`), request('GET', `blocked?${query}`)]);
		return `${account.email} is ${block.blocked ? 'blocked, and ' : ''}${account.registered ? '' : 'not '}registered. `
			+ lookup(account, block);
	},
	async signUp({ email }) {
		const answer = await request('POST', 'signups', { body: { email }, alsoAccept: 409 });
		return `${answer.email} ${answer.httpStatus === 201 ? 'has signed up' : 'is already registered'}. ${lookup(answer)}`;
	},
	async block({ email }) {
		const answer = await request('POST', 'blocked', { body: { email } });
		return `${answer.email} is ${answer.changed ? 'now' : 'already'} blocked.`;
	},
	async unblock({ email }) {
		const answer = await request('DELETE', `blocked?${new URLSearchParams({ email })}`);
		return `${answer.email} ${answer.changed ? 'is no longer' : 'was not'} blocked.`;
	},
	async generate() {
		const answer = await request('POST', 'signups/generated', { body: { count: 100_000 }, seconds: 60 });
		return `${count(answer.falsePositives)} of ${count(answer.probes)} probes were false positives: `
			+ `${rate(answer.measuredRate)} measured, ${rate(answer.configuredRate)} configured.`;
	},
	async deliver({ event }) {
		const answer = await request('POST', 'webhooks', { body: { id: event } });
		return `${answer.id} was ${answer.accepted ? 'accepted' : 'dropped as a repeat'}.`;
	},
};

// A double click or a held Enter key is one submit, even if the first answer arrives before the repeat.
document.addEventListener('click', (event) => {
	if (event.detail > 1 && event.target.matches('button')) {
		event.preventDefault();
	}
});
document.addEventListener('keydown', (event) => {
	if (event.repeat && event.key === 'Enter') {
		event.preventDefault();
	}
});

document.addEventListener('submit', async (event) => {
	event.preventDefault();
	const form = event.target;
	const output = form.querySelector('output');
	if (output.className === 'busy') {
		return;
	}
	output.className = 'busy';
	output.textContent = 'Working…';
	try {
		output.textContent = await actions[event.submitter.value](Object.fromEntries(new FormData(form)));
		output.className = 'done';
	}
	catch (error) {
		output.textContent = error.message;
		output.className = 'problem';
	}
});

const cards = new Map();

const starts = {
	NONE: 'Started without a snapshot.',
	CLEAN: 'Restored after a clean stop.',
	UNCLEAN: 'Restored after a crash.',
	READ_ONLY: 'Restored from a read-only snapshot.',
	INVALID: 'Started afresh, as its snapshot was refused.',
};

function start({ journal, snapshot }) {
	return snapshot.restored === 'UNCLEAN' && journal && !snapshot.addsMissingSince
		? 'Restored after a crash. Its journal was replayed, so kill -9 lost nothing.'
		: starts[snapshot.restored] ?? snapshot.restored;
}

// Rewriting the same text every second would drop the reader's selection.
function write(element, text) {
	if (element.textContent !== text) {
		element.textContent = text;
	}
}

function mark(badge, value) {
	write(badge, value);
	badge.dataset.value = value;
}

// Health gives one status for all filters, and a reason for each filter that is to blame.
function verdict(health, name) {
	const details = health?.details?.[name];
	if (!details) {
		return { status: 'UNKNOWN' };
	}
	return { status: details.reason ? health.status : 'UP', reason: details.reason };
}

function show(name, filter, health) {
	if (!cards.has(name)) {
		cards.set(name, document.querySelector('#filter').content.firstElementChild.cloneNode(true));
		document.querySelector('#filters').append(cards.get(name));
	}
	const field = (id) => cards.get(name).querySelector(`[data-field=${id}]`);
	const { snapshot, guard } = filter;
	const followed = Number.isFinite(filter.stalenessMillis);
	// The lines about missing adds and passing guards already say what those warnings do.
	const shown = [snapshot.addsMissingSince, ...guard.passing].filter(Boolean);
	const warnings = filter.warnings.filter((text) => !shown.some((other) => text.includes(other)));
	const texts = {
		name,
		type: `${filter.type}, ${size(filter.memoryBytes)}`,
		state: filter.state,
		staleness: followed ? `${count(Math.round(filter.stalenessMillis))} ms` : '',
		used: `${Math.round(100 * filter.capacityUsed)}% of ${count(filter.expectedInsertions)}`,
		fill: percent(filter.fillRatio),
		target: rate(filter.falsePositiveProbability),
		rate: rate(filter.estimatedFalsePositiveProbability),
		spared: count(guard.callsSpared),
		spent: count(guard.statementsSpent),
		repeats: count(filter.once.skipped),
		passing: guard.passing.join('\n'),
		saved: snapshot.lastSuccess ? new Date(snapshot.lastSuccess).toLocaleTimeString() : 'none yet',
		start: start(filter),
		missingSince: snapshot.addsMissingSince ? new Date(snapshot.addsMissingSince).toLocaleString() : '',
		problem: health.reason ?? filter.reason ?? '',
		warnings: warnings.join('\n'),
	};
	Object.entries(texts).forEach(([id, text]) => write(field(id), text));
	mark(field('health'), health.status);
	mark(field('snapshot'), snapshot.status);
	field('following').hidden = !followed;
	field('guarded').hidden = field('sourced').hidden = !filter.source;
	field('events').hidden = Boolean(filter.source);
	field('missing').hidden = !snapshot.addsMissingSince;
	field('missingSince').dateTime = snapshot.addsMissingSince ?? '';
	field('fillBar').value = filter.fillRatio;
	field('rateBar').value = filter.estimatedFalsePositiveProbability / filter.falsePositiveProbability;
}

async function poll() {
	const connection = document.querySelector('#connection');
	try {
		const [{ filters }, health] = await Promise.all([
			request('GET', 'actuator/bloomfilters'),
			// DOWN comes as a 503. Without health's details the figures are still worth showing.
			request('GET', 'actuator/health/bloom', { alsoAccept: 503 }).catch(() => null),
		]);
		Object.entries(filters)
			.sort(([, a], [, b]) => b.expectedInsertions - a.expectedInsertions)
			.forEach(([name, filter]) => show(name, filter, verdict(health, name)));
		write(connection, '');
	}
	catch {
		write(connection, 'The application is not answering, so these figures are old.');
		document.querySelectorAll('.badge').forEach((badge) => mark(badge, 'UNKNOWN'));
	}
	setTimeout(poll, 1000);
}

poll();
