package config_test

import (
	"encoding/json"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/config"
)

type compileOptions struct {
	Vectorize  pipeline.Option[bool]       `opt:"vectorize"`
	VectorSize pipeline.Option[int64]      `opt:"vector-size" default:"8" min:"2" max:"64"`
	TileSizes  pipeline.ListOption[uint32] `opt:"tile-sizes" min:"1"`
	Unroll     pipeline.Option[int64]      `opt:"unroll" default:"1" min:"1" max:"64"`
	Schedule   pipeline.Option[string]     `opt:"schedule,file"`
	CPU        pipeline.Option[string]     `opt:"cpu" default:"generic" host:"native"`
}

var compile = pipeline.MustDefine[compileOptions](pipeline.Info{Name: "compile", Version: "1"}, nil)

func ExampleService() {
	service, err := config.NewService(compile, []string{"vector-size", "unroll"}, config.Env("MYCC_"), config.Spec("vectorize"))
	if err != nil {
		log.Fatal(err)
	}
	request, err := service.Request([]byte(`{"vector-size": 16}`))
	if err != nil {
		log.Fatal(err)
	}
	key, err := request.Key(pipeline.Part("model", "resnet"))
	fmt.Println(key, err)
	fmt.Println(request.Options())

	_, err = service.Request([]byte(`{"schedule": "secrets.txt"}`))
	fmt.Println(err)
	// Output:
	// 2421a28b9d16ad8b <nil>
	// {true 16 [] 1  generic} <nil>
	// <request>:1:3: error: a request cannot give `schedule` [unknown-option]; it can give vector-size, unroll
}

func TestRequestBeatsEverySourceAndKeepsOtherOrigins(t *testing.T) {
	t.Setenv("T_COUNT", "2")
	t.Setenv("T_BIG", "2")
	service := must(config.NewService(all, []string{"n", "sizes", "tile", "then"}, config.Env("T_"), gflags("--sizes=1"), config.Using(known)))
	request := must(service.Request([]byte(`{"count": 3, "sizes": [4], "tile": {"width": 5}, "then": "cse"}`)))
	options := must(request.Options())
	if got := must(all.Text(&options)); got != "all{big=2 count=3 sizes=4 then=cse tile={width=5}}" && got != "all{big=2 count=3 sizes=4 then=cse tile=width=5}" {
		t.Errorf("got %s", got)
	}
	if must(request.Key(pipeline.Part("a", "b"))) != must(all.Key(&options, pipeline.Part("a", "b"))) {
		t.Error("the request and its options have different keys")
	}
	origins := request.Result().Origins
	for name, want := range map[string]config.Origin{
		"count": {Layer: config.LayerRequest}, "big": {Layer: config.LayerEnv, Place: "$T_BIG"}, "fast": {Layer: config.LayerDefault},
	} {
		if origins[name] != want {
			t.Errorf("%s comes from %v, want %v", name, origins[name], want)
		}
	}
	if next := must(must(service.Request([]byte(`{}`))).Options()); next.Count.Get() != 2 || next.Sizes.Get()[0] != 1 {
		t.Errorf("one request changed the next: %v", next)
	}
}

func TestBadRequests(t *testing.T) {
	service := must(config.NewService(all, []string{"count", "tile"}))
	for data, want := range map[string]string{
		`{"name": "x"}`:                   "cannot give `name`",
		`{"quick": true}`:                 "cannot give `quick`",
		`{"cuont": 1}`:                    "did you mean `count`",
		`{"count": "1"}`:                  "takes a number",
		`{"tile": {"height": 9}}`:         "is above",
		``:                                "no JSON",
		strings.Repeat(" ", 1<<20) + "{}": "limit",
	} {
		request, err := service.Request([]byte(data))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.30q gives %v, want %q", data, err, want)
		}
		if _, err := request.Key(); err == nil {
			t.Errorf("%.30q has a key", data)
		}
	}
	if _, err := config.NewService(all, []string{"cuont"}); err == nil {
		t.Error("an option that does not exist was allowed")
	}
}

func TestRequiredOptionMayBeLeftToRequests(t *testing.T) {
	type options struct {
		Model pipeline.Option[string] `opt:"model,required"`
	}
	def := pipeline.MustDefine[options](pipeline.Info{Name: "p"}, nil)
	if _, err := config.NewService(def, nil); err == nil {
		t.Error("no request could ever be valid, and yet there is a service")
	}
	service := must(config.NewService(def, []string{"model"}))
	must(service.Request([]byte(`{"model": "a"}`)))
	if _, err := service.Request([]byte(`{}`)); err == nil {
		t.Error("a request may leave out what is required")
	}
}

func BenchmarkRequest(b *testing.B) {
	data := []byte(`{"vector-size":16,"unroll":32}`)
	service := must(config.NewService(compile, []string{"vector-size", "unroll"}))
	b.Run("to key", func(b *testing.B) {
		b.ReportAllocs()
		for range b.N {
			must(must(service.Request(data)).Key(pipeline.Part("model", "resnet")))
		}
	})
	b.Run("encoding/json", func(b *testing.B) {
		b.ReportAllocs()
		for range b.N {
			var plain struct {
				VectorSize int64 `json:"vector-size"`
				Unroll     int64 `json:"unroll"`
			}
			if err := json.Unmarshal(data, &plain); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// FuzzRequest holds a request to what Load makes of the same JSON.
func FuzzRequest(f *testing.F) {
	f.Add(`{"vector-size": 16.0, "tile-sizes": [1, 2], "cpu": "a\u00e9"}`)
	f.Add(`{"schedule": "x"}`)
	service := must(config.NewService(compile, []string{"vectorize", "vector-size", "tile-sizes", "cpu"}))
	f.Fuzz(func(t *testing.T, data string) {
		request, err := service.Request([]byte(data))
		if err != nil {
			return
		}
		want := compile.New()
		must(config.Load(compile, &want, fromJSON(data)))
		host := pipeline.Part("host", "")
		if want.Schedule.Get() != "" || must(request.Key(host)) != must(compile.Key(&want, host)) {
			t.Errorf("%q gives %v, want %v", data, must(request.Options()), want)
		}
	})
}
