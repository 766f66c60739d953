package database

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"
)

// Values go to PostgreSQL in its binary forms. pgx's own encoder allocates for every element.

func unnest(t *Table) string {
	params := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		params[i] = fmt.Sprintf("unnest($%d::%s[])", i+1, [...]string{Integer: "bigint", Key: "text", Text: "text", Bytes: "bytea"}[c.Kind])
	}
	return " SELECT " + strings.Join(params, ", ")
}

func parameters(args []any) [][]byte {
	params := make([][]byte, len(args))
	for i, arg := range args {
		list, isList := arg.([]any)
		if !isList {
			params[i] = appendElement(nil, arg)[4:]
			continue
		}
		kind := Key
		if _, numbers := list[0].(int64); numbers {
			kind = Integer
		}
		params[i] = array(kind, len(list), func(i int) any { return list[i] })
	}
	return params
}

// array writes values as array_recv reads them.
func array(kind Kind, length int, value func(int) any) []byte {
	size := 20 + 12*length
	for i := 0; kind != Integer && i < length; i++ {
		text, _ := value(i).(string)
		size += len(text)
	}
	element := [...]uint32{Integer: pgtype.Int8OID, Key: pgtype.TextOID, Text: pgtype.TextOID, Bytes: pgtype.ByteaOID}[kind]
	b := make([]byte, 0, size)
	// Dimensions, "may have nulls", the element's type, the length and the first index.
	for _, n := range [...]uint32{1, 1, element, uint32(length), 1} {
		b = binary.BigEndian.AppendUint32(b, n)
	}
	for i := range length {
		b = appendElement(b, value(i))
	}
	return b
}

// appendElement writes a value after its length.
func appendElement(b []byte, value any) []byte {
	order := binary.BigEndian
	switch v := value.(type) {
	case int64:
		return order.AppendUint64(order.AppendUint32(b, 8), uint64(v))
	case string:
		return append(order.AppendUint32(b, uint32(len(v))), v...)
	case []byte:
		return append(order.AppendUint32(b, uint32(len(v))), v...)
	}
	return order.AppendUint32(b, ^uint32(0)) // a length of -1 is NULL
}
