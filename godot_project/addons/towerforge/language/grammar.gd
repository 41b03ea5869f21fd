@tool
class_name TfGrammar
extends RefCounted
## The statements of a level program, and their limits.
##
## A parsed statement is an array: its keyword, then its arguments. A wave's arguments are its
## groups, each [code][count, enemy, health, road][/code], and then [code]gap, delay[/code] in seconds
## if it states either. A gap of -1 is the enemy's usual one.

const FORMAT: int = 1
const MAX_SIDE: int = 64
const MAX_ROADS: int = 4
const MAX_ROAD_CELLS: int = 4096
const MAX_SLOTS: int = 1024
const MAX_RESOURCES: int = 256
const MAX_WAVES: int = 200
const MAX_WAVE_ENEMIES: int = 500
const MAX_SECONDS: int = 600
const MAX_STATEMENTS: int = 20000
const MAX_CHARACTERS: int = 1 << 20

const DIRECTIONS: Dictionary[String, Vector2i] = {
	"north": Vector2i.UP, "east": Vector2i.RIGHT, "south": Vector2i.DOWN, "west": Vector2i.LEFT
}
const SCENERY: Dictionary[String, TfLevel.Ground] = {
	"water": TfLevel.Ground.WATER, "trees": TfLevel.Ground.TREES, "rocks": TfLevel.Ground.ROCKS
}
const SKIN_ROLES: Array[String] = ["tower", "base", "prop"]
## Each keyword's arguments. Those in [constant RANGES] are numbers; the others are words.
const STATEMENTS: Dictionary[String, Array] = {
	"level": ["VERSION"],
	"size": ["WIDTH", "HEIGHT"],
	"theme": ["NAME"],
	"road": ["X", "Y"],
	"go": ["DIRECTION", "CELLS"],
	"join": [],
	"slot": ["X", "Y"],
	"resource": ["X", "Y"],
	"hill": ["X", "Y", "RADIUS"],
	"height": ["X", "Y", "STEPS"],
	"water": ["X", "Y", "RADIUS"],
	"trees": ["X", "Y", "RADIUS"],
	"rocks": ["X", "Y", "RADIUS"],
	"clear": ["X", "Y"],
	"gold": ["GOLD"],
	"lives": ["LIVES"],
	"towers": [],
	"wave": [],
	"strength": ["PERCENT"],
	"skin": ["ROLE", "NAME"],
}
const RANGES: Dictionary[String, Vector2i] = {
	"VERSION": Vector2i(1, FORMAT),
	"WIDTH": Vector2i(2, MAX_SIDE),
	"HEIGHT": Vector2i(2, MAX_SIDE),
	"X": Vector2i(0, MAX_SIDE - 1),
	"Y": Vector2i(0, MAX_SIDE - 1),
	"CELLS": Vector2i(1, MAX_SIDE - 1),
	"RADIUS": Vector2i(0, 8),
	"STEPS": Vector2i(0, TfLevel.MAX_HEIGHT),
	"GOLD": Vector2i(0, 1000000),
	"LIVES": Vector2i(1, 10000),
	"PERCENT": Vector2i(1, 100000),
	"COUNT": Vector2i(1, MAX_WAVE_ENEMIES),
	"ROAD": Vector2i(1, MAX_ROADS),
}
## Statements that a program has at most once.
const SINGLE: Array[String] = ["level", "size", "theme", "gold", "lives", "strength", "towers"]


## A sentence that names the nearest of [param choices], or else all of them.
static func suggestion(word: String, choices: Array) -> String:
	var nearest: String = ""
	var likeness: float = 0.4
	for choice: String in choices:
		if word.similarity(choice) > likeness:
			likeness = word.similarity(choice)
			nearest = choice
	return "did you mean '%s'?" % nearest if nearest else "choose from " + ", ".join(choices)
