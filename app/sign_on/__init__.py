"""The protocols of single sign-on. They say who a person is, and know no accounts."""
