class ServiceError(Exception):
    """Something that kbpweb needs cannot be installed, started or reached. The message is one line for the user."""
