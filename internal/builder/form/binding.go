package form

import (
	"maps"
	"slices"
	"strconv"

	"github.com/agentcard/agentcard/internal/jsondoc"
)

// A binding ties a Go variable to a JSON value, both ways. It stands in for struct tags
// because a reflecting encoder would add a tenth to what every visitor downloads.
type binding struct {
	name  string
	write func() *jsondoc.Value // nil for a zero string, number or boolean
	read  func(*jsondoc.Value)
}

func bindString(name string, s *string) binding {
	return binding{name, func() *jsondoc.Value { return stringUnlessEmpty(*s) }, func(v *jsondoc.Value) { *s = v.Str() }}
}

func bindBool(name string, b *bool) binding {
	return binding{name, func() *jsondoc.Value { return trueOrAbsent(strconv.FormatBool(*b)) }, func(v *jsondoc.Value) { *b = v.IsTrue() }}
}

func bindInt(name string, n *int) binding {
	return binding{name, func() *jsondoc.Value { return jsondoc.NewNumber(strconv.Itoa(*n)) }, func(v *jsondoc.Value) { *n, _ = strconv.Atoi(v.Text()) }}
}

func bindStrings(name string, list *[]string) binding {
	return binding{name, func() *jsondoc.Value { return jsondoc.NewStrings(*list...) }, func(v *jsondoc.Value) { *list = v.Strings() }}
}

func bindObject(name string, members ...binding) binding {
	return binding{name, func() *jsondoc.Value {
		v := jsondoc.NewObject()
		for _, member := range members {
			if value := member.write(); value != nil {
				v.Append(value.As(member.name))
			}
		}
		return v
	}, func(v *jsondoc.Value) {
		for _, member := range members {
			member.read(v.Get(member.name))
		}
	}}
}

func bindList[T any](name string, list *[]T, bind func(*T) binding) binding {
	return binding{name, func() *jsondoc.Value {
		v := jsondoc.NewArray()
		for i := range *list {
			v.Append(bind(&(*list)[i]).write())
		}
		return v
	}, func(v *jsondoc.Value) {
		*list = make([]T, len(v.Elements()))
		for i, element := range v.Elements() {
			bind(&(*list)[i]).read(element)
		}
	}}
}

func bindMap[T any](name string, m *map[string]T, bind func(*T) binding) binding {
	return binding{name, func() *jsondoc.Value {
		var members []*jsondoc.Value
		for _, key := range slices.Sorted(maps.Keys(*m)) {
			value := (*m)[key]
			members = append(members, bind(&value).write().As(key))
		}
		return jsondoc.NewObject(members...)
	}, func(v *jsondoc.Value) {
		for _, member := range v.Members() {
			var value T
			bind(&value).read(member)
			*m = with(*m, member.Key(), value)
		}
	}}
}
