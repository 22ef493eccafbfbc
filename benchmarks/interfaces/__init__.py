"""Times every page, admin page, endpoint and command on a small collection and a large one."""
