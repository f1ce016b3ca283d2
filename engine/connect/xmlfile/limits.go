package xmlfile

const (
	mostDepth = 1000
	// mostValueBytes is the longest tag, comment or text, and the most that a row's values may come to.
	mostValueBytes = 64 << 20
	// mostReusedBytes is the most text after which an element's buffers are kept, since each depth has its own.
	mostReusedBytes = 64 << 10
	// mostBatchBytes ends a batch early, so that large rows do not add up.
	mostBatchBytes = 16 << 20
)
