package com.example.shop;

import com.fasterxml.jackson.databind.JsonNode;

import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.client.RestClient;

record Http(String port) {

	JsonNode get(String path) {
		return send(HttpMethod.GET, path).getBody();
	}

	int status(HttpMethod method, String path) {
		return send(method, path).getStatusCode().value();
	}

	private ResponseEntity<JsonNode> send(HttpMethod method, String path) {
		return RestClient.create("http://127.0.0.1:" + port)
			.method(method)
			.uri(path)
			.contentType(MediaType.APPLICATION_JSON)
			.retrieve()
			.onStatus((status) -> true, (request, response) -> {
			})
			.toEntity(JsonNode.class);
	}

}
