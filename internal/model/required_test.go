package model

import "testing"

func TestRequiredEnumListsItsWords(t *testing.T) {
	s := Schema{Fields: []*Field{{Name: "level", Kind: Enum, Enum: []string{"O1", "O2"}, Required: true}}, hasRequired: true}
	found := s.Check(make([]Value, 1))
	if len(found) != 1 || found[0].Hint != "give it one of O1, O2" {
		t.Errorf("got %+v", found)
	}
}
