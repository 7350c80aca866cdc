package search

// Figures here are points of recall@10 that are lost when that one constant is changed as stated,
// on LoCoMo unless another set is named. docs/search.md describes the sets. Differences under
// half a point are within noise; such constants stay because they are right on their face.

// The terms of a query, under BM25.
const (
	// saturation is k1: 0.8 to 1.2 score alike, and 2 loses 0.6 on CMRC.
	saturation = 1.0
	// lengthEffect is b: the usual 0.75 loses 0.3.
	lengthEffect = 0.3
	// generalWeight: 1 loses 0.5.
	generalWeight = 0.8
	// chatterWeight: 1 loses 1.0 on MADial.
	chatterWeight = 0.4
	// repeatWeight is added for each repeat of a word: 0 loses 3.1 of recall@5 on MADial.
	repeatWeight = 0.3
	// characterWeight is for one character beside the pairs: 0.3 loses 0.2 on CMRC.
	characterWeight = 0.6
	// straddleWeight is for a pair with a character of grammar: 1 loses 2.1 on MADial.
	straddleWeight = 0.5
	// respacedWeight: 0 loses 0.2.
	respacedWeight = 0.8

	// No set moves these. They put the better evidence first: a whole identifier before its parts,
	// a date's period before its words, a pair of kana before one, typed text before pasted.
	partWeight       = 0.7
	periodWordWeight = 0.3
	letterWeight     = 0.2
	pastedWeight     = 0.4
)

// What a turn borrows from the turns around it.
const (
	// fromQuestion is for a previous turn that asks: treating it as any other loses 0.5.
	fromQuestion = 0.8
	// fromPrevious: 0.35 loses 0.6.
	fromPrevious = 0.15
	// fromNext: 0 loses 0.5 on CMRC.
	fromNext = 0.2
	// fromTwoBack is the same speaker's last turn: 0 loses 0.7.
	fromTwoBack = 0.2
	// fromFar is for the rest within reach: 0 loses 0.5.
	fromFar = 0.1
	// threadShare is for the match of the whole session: 0 loses 1.2.
	threadShare = 0.4
)

// Priors, dates and freshness.
const (
	// speakerPrior is for the first speaker that a query names: 1 loses 2.3.
	speakerPrior = 1.8
	// laterSpeakerPrior: as much as the first loses 0.1.
	laterSpeakerPrior = 1.4
	// openingPrior is for a session's first exchange, which sets its subject: 1 loses 0.9 on CMRC.
	openingPrior = 1.15
	// lengthPrior is an exponent: 0 loses 0.3.
	lengthPrior = 0.1
	// firstPersonPrior, timePrior and questionPrior: 1 loses 0.1 at most.
	firstPersonPrior = 1.1
	timePrior        = 1.3
	questionPrior    = 0.85
	// notePrior is about the most that context and priors give a turn, so that a note comes before
	// a turn that says the same.
	notePrior = 2.0
	// importancePrior is for each point of importance. It only settles near ties.
	importancePrior = 0.02

	// A memory in the query's period scores (match + dateBonus) × dateFactor. Without the first
	// that loses 1.2, and without the second 0.3.
	dateBonus  = 0.4
	dateFactor = 1.7

	// The most that fading takes. Turns are not refreshed by use, so for them it is mere age,
	// and 0.15 loses up to 0.7.
	noteFreshness = 0.15
	turnFreshness = 0.05
)

// Meaning, measured with granite-embedding-97m-multilingual-r2.
const (
	// meaningWeight is what the closest vector adds, where the best words add 1: 0.4 to 0.8 score alike.
	meaningWeight = 0.6
	// meaningForMisses is added when words explain none of the query. With 0, paraphrases among
	// 5,000 notes reach the first three in 27% of cases instead of 48%.
	meaningForMisses = 3.0
	// averageShare is how much of the average vector leaves the query: 0 loses 0.8, and 1.6 on MADial.
	averageShare = 0.8
	// meaningFromNeighbour and meaningFromThread: without both, 0.3 is lost, and 0.9 of recall@5.
	meaningFromNeighbour = 0.2
	meaningFromThread    = 0.3
	// lowestHighest keeps the closest vector from its full weight when it hardly stands out. The
	// closest of 30 notes stands 2.2 deviations above the mean even for an unrelated prompt.
	lowestHighest = 2.0
	// waitingStanding is the share of the closest vector's standing that the best match by words
	// is assumed to have until it is embedded.
	waitingStanding = 0.7
	// leastStanding only keeps a memory among the hits, where its relevance is judged.
	leastStanding = 0.01
)

// Relevance by words, in log-odds. The coefficients are rounded from a logistic regression on
// testdata/injection. TestInjectionByWords holds the result.
const (
	baseEvidence = -1.4
	// coverageEvidence is for the share of a sentence that is matched, amountEvidence for the
	// logarithm of how much that is, and identifierEvidence for a whole identifier.
	coverageEvidence   = 3.0
	amountEvidence     = 4.0
	identifierEvidence = 4.0
	// Doubts are for the logarithms of the prompt's sentences, the memory's length beyond
	// shortMemory words, and the number of its peers beyond fewPeers.
	sentencesDoubt = 1.5
	lengthDoubt    = 0.4
	peersDoubt     = 0.09
	shortMemory    = 16.0
	fewPeers       = 30.0
	// periodEvidence clears both thresholds for a query that only names a period.
	periodEvidence = 1.0

	// A word's worth falls halfway to leastRarity when it has fewHolders, and fewHoldersShare of
	// the peers, as holders.
	fewHolders      = 10.0
	fewHoldersShare = 0.002
	leastRarity     = 0.35

	// The information of a general word, a character, and a letter of a run as a share of that.
	generalInformation   = 0.3
	characterInformation = 0.55
	letterInformation    = 0.5
	// How fully a word is matched by a character without its neighbour, by a piece of an
	// identifier, and by the question that a turn answers.
	characterDegree = 0.3
	pieceDegree     = 0.5
	askerDegree     = 0.9
)

// Relevance with vectors, in log-odds, from the same regression for three models.
const (
	wordsShare        = 0.85
	leastWordEvidence = -4.0
	// nearestDoubt is for the logarithm of the peers: the more there are, the closer the nearest.
	nearestDoubt = 0.5
	// turnDoubt: with 0, twice as many unrelated prompts draw a turn of LoCoMo.
	turnDoubt = 1.2
	// mostOverruled is the most that a distant vector takes from the words.
	mostOverruled = 1.0

	// For a model without a calibration: how much of the way from the typical cosine to 1 the
	// memory lies, and its standing. All three models stay under 4% of unrelated prompts this way.
	gapEvidence      = 13.0
	standingEvidence = 0.6
	unknownDoubt     = 4.2
)

// Bounds on the work of one search.
const (
	maxPeriods = 8
	// maxTerms is how many of a long prompt's terms are ranked by, the weightiest first.
	maxTerms = 192
	// minSeeds: scoring every memory in full gains 0.3.
	minSeeds = 96
	// A term is common if more than one in commonShare memories hold it, and fewestCommon at least.
	// Deferring these, with the eras, takes p95 at 100,000 turns from 2.8 ms to 1.1 ms.
	commonShare  = 16
	fewestCommon = 2048
	// reach is how far a turn lends, and seedReach how far from a seed a turn may be a hit.
	reach     = 4
	seedReach = 2
	// graceDays is how long after a period a memory may still tell of it: 0 to 7 score alike.
	graceDays = 2
	// fewVectors is the number below which a store's vectors say little about the model.
	fewVectors = 10
)

func (c class) weight() float64 {
	return [...]float64{classGrammar: 0, classChatter: chatterWeight, classGeneral: generalWeight, classSpecific: 1}[c]
}

func (c class) information() float64 {
	return [...]float64{classGeneral: generalInformation, classSpecific: 1}[c]
}
