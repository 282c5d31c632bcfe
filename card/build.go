package card

import (
	"fmt"

	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// Build writes a new card from a model, in model.Layout (1.0 if empty). An interface is JSON-RPC
// and speaks the layout's version unless it says otherwise. Build writes only what the model
// holds, and no signatures: to change the layout of a parsed card, use [Convert].
func Build(model Card) (*Card, error) {
	if model.Layout == "" {
		model.Layout = Layout10
	}
	capabilities, err := writeCapabilities(model.Capabilities)
	if err != nil {
		return nil, err
	}
	root := jsondoc.NewObject(
		required("name", model.Name), required("description", model.Description),
		writeEach(model.Interfaces, func(i Interface) *jsondoc.Value {
			if i.ProtocolVersion == "" {
				i.current = model.Layout != Layout03
			}
			return writeInterface(i.withDefaults())
		}).As("supportedInterfaces"),
		required("version", model.Version),
		unlessEmpty(jsondoc.NewObject(optional("organization", model.Provider.Organization), optional("url", model.Provider.URL))).As("provider"),
		optional("documentationUrl", model.DocumentationURL), optional("iconUrl", model.IconURL),
		capabilities.As("capabilities"),
		writeSchemes(model.Schemes).As("securitySchemes"), writeSecurity(model.Security),
		jsondoc.NewStrings(model.DefaultInputModes...).As("defaultInputModes"),
		jsondoc.NewStrings(model.DefaultOutputModes...).As("defaultOutputModes"),
		writeEach(model.Skills, writeSkill).As("skills"),
	)
	draft, err := Parse(root.Pretty())
	if err != nil {
		return nil, err
	}
	conversion, err := Convert(draft, model.Layout, ConvertOptions{})
	if err != nil {
		return nil, err
	}
	return conversion.Card, nil
}

func required(key, value string) *jsondoc.Value { return jsondoc.NewString(value).As(key) }

func optional(key, value string) *jsondoc.Value {
	if value == "" {
		return nil
	}
	return required(key, value)
}

func optionalList(key string, list []string) *jsondoc.Value {
	return unlessEmpty(jsondoc.NewStrings(list...)).As(key)
}

func ifTrue(key string, value bool) *jsondoc.Value {
	if !value {
		return nil
	}
	return jsondoc.NewBool(true).As(key)
}

func unlessEmpty(v *jsondoc.Value) *jsondoc.Value {
	if v.Len() == 0 {
		return nil
	}
	return v
}

func writeEach[T any](items []T, write func(T) *jsondoc.Value) *jsondoc.Value {
	list := jsondoc.NewArray()
	for _, item := range items {
		list.Append(write(item))
	}
	return list
}

func writeCapabilities(c Capabilities) (*jsondoc.Value, error) {
	flag := func(key string, f Flag) *jsondoc.Value {
		if f == Unset {
			return nil
		}
		return jsondoc.NewBool(f == On).As(key)
	}
	extensions := jsondoc.NewArray()
	for _, e := range c.Extensions {
		v := extensions.Append(jsondoc.NewObject(required("uri", e.URI), optional("description", e.Description), ifTrue("required", e.Required)))
		if e.Params != nil {
			params, err := jsondoc.Parse(e.Params)
			if err != nil {
				return nil, fmt.Errorf("the params of extension %q: %w", e.URI, err)
			}
			v.Set("params", params.Root)
		}
	}
	return jsondoc.NewObject(
		flag("streaming", c.Streaming), flag("pushNotifications", c.PushNotifications),
		flag("stateTransitionHistory", c.StateTransitionHistory), flag("extendedAgentCard", c.ExtendedCard),
		unlessEmpty(extensions).As("extensions"),
	), nil
}

func writeSkill(s Skill) *jsondoc.Value {
	return jsondoc.NewObject(
		required("id", s.ID), required("name", s.Name), required("description", s.Description), jsondoc.NewStrings(s.Tags...).As("tags"),
		optionalList("examples", s.Examples), optionalList("inputModes", s.InputModes), optionalList("outputModes", s.OutputModes),
		writeSecurity(s.Security),
	)
}

func writeSecurity(requirements []Requirement) *jsondoc.Value {
	alternatives := make([][]authdoc.Need, len(requirements))
	for i, requirement := range requirements {
		for _, need := range requirement {
			alternatives[i] = append(alternatives[i], authdoc.Need{Scheme: need.Scheme, Scopes: need.Scopes})
		}
	}
	return unlessEmpty(authdoc.WriteRequirements(alternatives, spec.V100)).As("securityRequirements")
}

func writeSchemes(list []Scheme) *jsondoc.Value {
	schemes := jsondoc.NewObject()
	for _, s := range list {
		flows := jsondoc.NewObject()
		for _, flow := range s.Flows {
			flows.Append(writeFlow(flow).As(flow.Kind))
		}
		scheme := jsondoc.NewObject(
			required("type", string(s.Type)), optional("description", s.Description), optional("in", s.In), optional("name", s.Parameter),
			optional("scheme", s.HTTPScheme), optional("bearerFormat", s.BearerFormat), unlessEmpty(flows).As("flows"),
			optional("oauth2MetadataUrl", s.OAuth2MetadataURL), optional("openIdConnectUrl", s.OpenIDConnectURL),
		)
		authdoc.RespellScheme(scheme, spec.V100)
		schemes.Append(scheme.As(s.Name))
	}
	return unlessEmpty(schemes)
}

func writeFlow(flow Flow) *jsondoc.Value {
	scopes := jsondoc.NewObject()
	for _, scope := range flow.Scopes {
		scopes.Append(required(scope.Name, scope.Description))
	}
	return jsondoc.NewObject(
		optional("authorizationUrl", flow.AuthorizationURL), optional("deviceAuthorizationUrl", flow.DeviceAuthorizationURL),
		optional("tokenUrl", flow.TokenURL), optional("refreshUrl", flow.RefreshURL), scopes.As("scopes"), ifTrue("pkceRequired", flow.PKCERequired),
	)
}
