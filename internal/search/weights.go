package search

const (
	saturation       = 1.2
	lengthEffect     = 0.4
	generalWeight    = 0.7
	chatterWeight    = 0.4
	repeatWeight     = 0.2
	partWeight       = 0.7
	periodWordWeight = 0.3
	characterWeight  = 0.6
	letterWeight     = 0.2
	straddleWeight   = 0.5
	askedWeight      = 1.0

	fromQuestion = 0.5
	fromPrevious = 0.25
	fromNext     = 0.25
	fromTwoBack  = 0.15
	fromTwoAhead = 0.1
	fromFar      = 0.1
	threadShare  = 0.3

	speakerPrior    = 1.5
	timePrior       = 1.3
	questionPrior   = 0.9
	lengthPrior     = 0.1
	notePrior       = 1.4
	importancePrior = 0.02
	dateBonus       = 0.4
	dateFactor      = 1.7
	freshnessShare  = 0.15

	meaningWeight = 0.2
	meaningFloor  = 0.0

	generalInformation   = 0.3
	characterInformation = 0.55
	letterInformation    = 0.5
	characterDegree      = 0.3
)

const (
	maxPeriods = 8
	maxTerms   = 192
	minSeeds   = 96
	reach      = 4
	seedReach  = 2
)

func (c class) weight() float64 {
	return [...]float64{classGrammar: 0, classChatter: chatterWeight, classGeneral: generalWeight, classSpecific: 1}[c]
}

func (c class) information() float64 {
	return [...]float64{classGeneral: generalInformation, classSpecific: 1}[c]
}
