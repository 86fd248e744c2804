"""The HTTP API, one blueprint a topic. docs/reference/http-api.md describes it."""
