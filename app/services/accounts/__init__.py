"""Accounts, passwords, tokens and logins."""
