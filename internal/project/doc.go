// Package project holds the tests of the project as a whole: its import order, its docs and its packaging.
package project
