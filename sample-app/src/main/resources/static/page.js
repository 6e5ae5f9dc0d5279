// All text reaches the page through textContent, so what users type is never markup.

const count = new Intl.NumberFormat('en').format;
const percent = new Intl.NumberFormat('en', { style: 'percent', maximumSignificantDigits: 2 }).format;
const rate = (value) => (value > 0 && value < 1e-7 ? `< ${percent(1e-7)}` : percent(value));
const size = (bytes) => (bytes < 2 ** 20 ? `${Math.ceil(bytes / 2 ** 10)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`);

async function request(method, path, body) {
	const response = await fetch(path, {
		method,
		headers: body && { 'Content-Type': 'application/json' },
		body: body && JSON.stringify(body),
	});
	const json = await response.json();
	if (!response.ok && response.status !== 409) {
		throw new Error(json.detail ?? `The request failed with status ${response.status}`);
	}
	return { ...json, status: response.status };
}

const lookup = (answer) => (answer.databaseAsked ? 'The database was asked.' : 'The filter spared the database a lookup.');

const actions = {
	async check({ email }) {
		const answer = await request('GET', `signups?${new URLSearchParams({ email })}`);
		return `${answer.email} is ${answer.registered ? 'registered' : 'not registered'}. ${lookup(answer)}`;
	},
	async signUp({ email }) {
		const answer = await request('POST', 'signups', { email });
		return `${answer.email} ${answer.status === 201 ? 'has signed up' : 'is already registered'}. ${lookup(answer)}`;
	},
	async block({ email }) {
		const answer = await request('POST', 'blocked', { email });
		return `${answer.email} is ${answer.changed ? 'now' : 'already'} blocked.`;
	},
	async unblock({ email }) {
		const answer = await request('DELETE', `blocked?${new URLSearchParams({ email })}`);
		return `${answer.email} ${answer.changed ? 'is no longer' : 'was not'} blocked.`;
	},
	async generate() {
		const answer = await request('POST', 'signups/generated', { count: 100_000 });
		return `${count(answer.falsePositives)} of ${count(answer.probes)} probes were false positives: `
			+ `${rate(answer.measuredRate)} measured, ${rate(answer.configuredRate)} configured.`;
	},
	async deliver({ event }) {
		const answer = await request('POST', 'webhooks', { id: event });
		return `${answer.id} was ${answer.accepted ? 'accepted' : 'dropped as a repeat'}.`;
	},
};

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
		output.textContent = `${error.message}.`;
		output.className = 'problem';
	}
});

const cards = new Map();

function show(name, filter) {
	if (!cards.has(name)) {
		cards.set(name, document.querySelector('#filter').content.firstElementChild.cloneNode(true));
		document.querySelector('#filters').append(cards.get(name));
	}
	const field = (id) => cards.get(name).querySelector(`[data-field=${id}]`);
	const { snapshot } = filter;
	const overTarget = filter.estimatedFalsePositiveProbability / filter.falsePositiveProbability;
	const texts = {
		name,
		type: `${filter.type}, ${size(filter.memoryBytes)}`,
		state: filter.state,
		used: `${Math.round(100 * filter.capacityUsed)}% of ${count(filter.expectedInsertions)}`,
		fill: percent(filter.fillRatio),
		target: rate(filter.falsePositiveProbability),
		rate: rate(filter.estimatedFalsePositiveProbability),
		spared: count(filter.guard.callsSpared),
		saved: snapshot.lastSuccess ? new Date(snapshot.lastSuccess).toLocaleTimeString() : 'none yet',
		snapshot: snapshot.status,
		problem: filter.reason ?? snapshot.lastError ?? (overTarget > 2 ? 'Over capacity: it errs more than twice as often as it should.' : ''),
	};
	Object.entries(texts).forEach(([id, text]) => { field(id).textContent = text; });
	field('state').dataset.value = filter.state;
	field('snapshot').dataset.value = snapshot.status;
	field('fillBar').value = filter.fillRatio;
	field('rateBar').value = overTarget;
}

async function poll() {
	const connection = document.querySelector('#connection');
	try {
		const { filters } = await request('GET', 'actuator/bloomfilters');
		Object.entries(filters)
			.sort(([, a], [, b]) => b.expectedInsertions - a.expectedInsertions)
			.forEach(([name, filter]) => show(name, filter));
		connection.textContent = '';
	}
	catch {
		connection.textContent = 'The application is not answering, so these figures are old.';
	}
	setTimeout(poll, 1000);
}

poll();
