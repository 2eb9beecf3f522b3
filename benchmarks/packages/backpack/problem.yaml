name: Backpack
type: scoring
