#!/usr/bin/env python
from kbpweb.cli import manage

if __name__ == "__main__":
    manage()
