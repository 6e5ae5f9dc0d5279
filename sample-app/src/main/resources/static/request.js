// The page's one way to the application: each request has a deadline, and each failure a plain message.

export async function request(method, path, { body, seconds = 5, alsoAccept } = {}) {
	let response;
	let text;
	try {
		response = await fetch(path, {
			method,
			headers: body && { 'Content-Type': 'application/json' },
			body: body && JSON.stringify(body),
			signal: AbortSignal.timeout(1000 * seconds),
		});
		text = await response.text();
	}
	catch (error) {
		throw new Error(error.name === 'TimeoutError'
			? `The application did not answer within ${seconds} seconds.${method === 'GET' ? '' : ' It may still make the change.'}`
			: 'The application cannot be reached. Is it running?');
	}
	const json = parse(text);
	if (!json || !(response.ok || response.status === alsoAccept)) {
		// Tomcat refuses a very long query itself, with a page of HTML.
		const tooLong = response.status === 400 && 'An address has at most 254 characters';
		throw new Error(`${json?.detail ?? (tooLong || `The request failed with status ${response.status}`)}.`);
	}
	return { ...json, httpStatus: response.status };
}

function parse(text) {
	try {
		return JSON.parse(text);
	}
	catch {
		return null;
	}
}
