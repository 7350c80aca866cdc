package embed

import (
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"
)

// Default names the model of a user who has chosen none. docs/models.md has the measurements.
const Default = "granite-embedding-97m-multilingual-r2"

// Listed is a model that Pull can download.
type Listed struct {
	Name, Summary       string
	publisher, revision string
	// files has the weights last, so that a model is whole once they are there.
	files []file
}

type file struct {
	name   string
	size   int64
	sha256 string
}

// Repository is the model's name on Hugging Face.
func (l Listed) Repository() string { return l.publisher + "/" + l.Name }

// Bytes is the size of the download.
func (l Listed) Bytes() (total int64) {
	for _, f := range l.files {
		total += f.size
	}
	return total
}

// Size is Bytes for people.
func (l Listed) Size() string { return humanize.Bytes(uint64(l.Bytes())) }

// Downloaded reports whether a download has finished. Open finds out whether it is still sound.
func (l Listed) Downloaded(models string) bool {
	_, err := os.Stat(filepath.Join(l.folder(models), weightsFile))
	return err == nil
}

func (l Listed) folder(models string) string { return filepath.Join(models, l.Name) }

func (l Listed) digest() string {
	sums := map[string]string{}
	for _, f := range l.files {
		sums[f.name] = f.sha256
	}
	return digestOf(sums)
}

// Catalogue returns the models that can be downloaded by name, the default first. All are under the Apache 2.0 licence.
func Catalogue() []Listed {
	return []Listed{
		{
			Name: Default, Summary: "multilingual; the best measured",
			publisher: "ibm-granite", revision: "d0638e6c9b1f30388df3fd3187951b547c422883",
			files: []file{
				{configFile, 1216, "de948b0bdc6f356afad7a84b276d8dd7e7fe10fb9add1bb5e610621c28e41ebc"},
				{poolingFile, 313, "8bc5c9a40814fcf48d2fbe7cfeff4bee6736c3c2a823ba0ce098985c59d12ab7"},
				{sentenceFile, 60, "967ef958285e4a7a37d8ff1832473d967edd913b4e48572f31c3d3ea361d5327"},
				{promptsFile, 283, "93a59cbc7d82a47a7148719d9b21c0f2f111121e495b3918143184f4cd0ea25e"},
				{modulesFile, 349, "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf"},
				{tokenizerFile, 25301672, "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f"},
				{weightsFile, 194889568, "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be"},
			},
		},
		{
			Name: "granite-embedding-107m-multilingual", Summary: "multilingual; less than half the computing",
			publisher: "ibm-granite", revision: "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
			files: []file{
				{configFile, 697, "aa3b6a5d1d6efeacdb844fb8ba773556463af2195003ad5e70a6f014d11be9cf"},
				{poolingFile, 191, "7fae3727656cff4a760964a58f1e4b31695c97c75d2e26346df32a87d494bbca"},
				{sentenceFile, 54, "ed20daeb5b882c3e1f116ce7b3d53e6643d11063aa9baaa31f5ae91770cfad8f"},
				{modulesFile, 350, "21ddb3037a55ebf4549eb5c1dc44c3f28f10b56ec7f1335c92fd90e5b30d88ac"},
				{tokenizerFile, 9081382, "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78"},
				{weightsFile, 214000232, "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283"},
			},
		},
		{
			Name: "paraphrase-multilingual-MiniLM-L12-v2", Summary: "multilingual; reads 128 tokens",
			publisher: "sentence-transformers", revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
			files: []file{
				{configFile, 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"},
				{poolingFile, 190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"},
				{sentenceFile, 53, "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f"},
				{promptsFile, 122, "b8c64b5cece00d8424b4896ea75b512b6008576088497609dfeb6bd63e6d36b8"},
				{modulesFile, 229, "8f4b264b80206c830bebbdcae377e137925650a433b689343a63bdc9b3145460"},
				{tokenizerFile, 9081518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"},
				{weightsFile, 470641600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"},
			},
		},
		{
			Name: "all-MiniLM-L6-v2", Summary: "English only; the smallest",
			publisher: "sentence-transformers", revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
			files: []file{
				{configFile, 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
				{poolingFile, 190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"},
				{sentenceFile, 53, "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7"},
				{promptsFile, 116, "061ca9d39661d6c6d6de5ba27f79a1cd5770ea247f8d46412a68a498dc5ac9f3"},
				{modulesFile, 349, "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf"},
				{tokenizerFile, 466247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"},
				{weightsFile, 90868376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
			},
		},
	}
}
