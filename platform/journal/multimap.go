package journal

// multimap holds numbers above zero under hashes, in the order in which they came.
// Most hashes have one, which then costs no allocation.
type multimap struct {
	first map[uint64]int64
	later map[uint64][]int64
}

func (m *multimap) add(hash uint64, n int64) {
	if m.first == nil {
		m.first, m.later = map[uint64]int64{}, map[uint64][]int64{}
	}
	if m.first[hash] == 0 {
		m.first[hash] = n
	} else {
		m.later[hash] = append(m.later[hash], n)
	}
}

func (m *multimap) get(hash uint64) []int64 {
	first := m.first[hash]
	if first == 0 {
		return nil
	}
	return append([]int64{first}, m.later[hash]...)
}
