"""PostgreSQL, Valkey and the spaCy model for someone who has none of their own. Nothing here imports Django."""
