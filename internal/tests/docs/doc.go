// Package docs holds only tests, which keep the README and the pages in docs true.
package docs
