name: Typos
