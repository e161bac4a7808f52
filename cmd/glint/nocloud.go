//go:build nocloud

package main

import "github.com/glintsql/glint/storage/files"

// objectStores has none in a build that leaves out the clouds' SDKs.
func objectStores() map[string]files.FileSystem { return nil }
