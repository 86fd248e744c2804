"""The pages for phones, and their HTTP API."""
