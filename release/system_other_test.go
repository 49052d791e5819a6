//go:build !linux

package release

var stepsOfThisSystem []step

func emulate(i install) install {
	if i.platform != ownPlatform {
		i.t.Skip("only Linux runs the archives of other platforms")
	}
	return i
}
