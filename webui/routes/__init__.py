"""The HTTP API, one blueprint a topic. docs/http-api.md describes it."""
