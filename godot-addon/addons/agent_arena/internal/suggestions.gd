extends RefCounted
## Finds the names that a misspelt one may stand for.

const MAX_COUNT := 3
const MIN_SIMILARITY := 0.3


## Returns a sentence with a leading space, or "" if nothing is similar.
static func describe(word: String, candidates: Array) -> String:
	var similarities: Dictionary[String, float] = {}
	for candidate: String in candidates:
		var similarity := word.to_lower().similarity(candidate.to_lower())
		if similarity >= MIN_SIMILARITY:
			similarities[candidate] = similarity
	var names := similarities.keys()
	names.sort_custom(func(a: String, b: String) -> bool: return similarities[a] > similarities[b])
	return " Did you mean %s?" % " or ".join(names.slice(0, MAX_COUNT)) if names else ""
