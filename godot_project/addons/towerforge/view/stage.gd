@tool
class_name TfStage
extends Node3D
## The light, backdrop and camera that show a level to people.

const FIELD_OF_VIEW: float = 26.0
const PITCH: float = -0.68
## The second suits a level whose long side would otherwise cross the picture's short one.
const YAWS: Array[float] = [0.42, 1.1]
const MARGIN: float = 0.95

var camera: Camera3D = Camera3D.new()
var sun: DirectionalLight3D = DirectionalLight3D.new()

var _level: TfLevel
var _backdrop: MeshInstance3D = MeshInstance3D.new()


func _init(level: TfLevel) -> void:
	name = "Stage"
	_level = level
	var theme: TfTheme = TfTheme.named(level.theme)
	camera.fov = FIELD_OF_VIEW
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = theme.colour("ambient")
	camera.environment.ambient_light_energy = 0.6
	add_child(camera)
	sun.light_color = theme.colour("sun")
	sun.light_energy = 0.2
	sun.shadow_enabled = true
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	sun.directional_shadow_fade_start = 1.0
	sun.shadow_bias = 0.06
	sun.shadow_normal_bias = 1.2
	add_child(sun)
	var sky: ShaderMaterial = ShaderMaterial.new()
	sky.shader = preload("backdrop.gdshader")
	sky.set_shader_parameter("high", theme.colour("sky", 0))
	sky.set_shader_parameter("low", theme.colour("sky", 1))
	sky.set_shader_parameter("cloud", theme.colour("cloud"))
	_backdrop.mesh = QuadMesh.new()
	_backdrop.material_override = sky
	_backdrop.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	camera.add_child(_backdrop)


## Moves the camera so that the level fills a picture of this width over height.
func frame(aspect: float) -> void:
	var points: PackedVector3Array = _extremes()
	var best: float = INF
	for yaw: float in YAWS:
		var basis: Basis = Basis.from_euler(Vector3(PITCH, yaw, 0))
		var seen: PackedVector3Array = Transform3D(basis.inverse(), Vector3.ZERO) * points
		var eye: Vector3 = _nearest_eye(seen, aspect)
		var depths: Array = Array(seen).map(func(point: Vector3) -> float: return eye.z - point.z)
		if depths.min() + depths.max() < best * 0.92:
			best = depths.min() + depths.max()
			camera.transform = Transform3D(basis, basis * eye)
			camera.near = depths.min() * 0.85
			camera.far = depths.max() + 2.0
			sun.basis = Basis.from_euler(Vector3(-0.8, yaw - 1.0, 0))
	sun.directional_shadow_max_distance = camera.far
	_backdrop.position.z = -(camera.near + camera.far) * 0.5


## Points that the picture must hold: the island's corners, and headroom over all that stands.
func _extremes() -> PackedVector3Array:
	var points: PackedVector3Array = []
	var size: Vector3 = Vector3(_level.width, 0, _level.height)
	var deep: float = TfUnderside.thickness(_level.width, _level.height)
	for corner: Vector3 in TfTerrainTile.CORNERS:
		points.append(size * 0.5 + corner * (size + Vector3.ONE * 0.4))
		points.append(size * 0.5 + corner * size * 0.88 + Vector3.DOWN * (0.3 + 1.2 * deep))
		points.append(size * 0.5 + corner * size * 0.6 + Vector3.DOWN * (0.3 + 1.85 * deep))
	points.append(size * 0.5 + Vector3.DOWN * (0.3 + 2.4 * deep))
	var grid: TfGrid = TfGrid.new(_level)
	for cell: int in _level.ground.size():
		points.append(
			grid.centre(cell) + Vector3.UP * (0.6 if _level.ground[cell] == TfLevel.Ground.OPEN else 1.7)
		)
	return points


## The closest position, in the camera's own axes, from which all the points are in view.
static func _nearest_eye(points: PackedVector3Array, aspect: float) -> Vector3:
	var slope: Vector2 = Vector2(aspect, 1.0) * tan(deg_to_rad(FIELD_OF_VIEW) * 0.5) * MARGIN
	var high: Vector2 = -Vector2.INF
	var low: Vector2 = Vector2.INF
	for point: Vector3 in points:
		high = high.max(Vector2(point.x, point.y) + slope * point.z)
		low = low.min(Vector2(point.x, point.y) - slope * point.z)
	var distance: Vector2 = (high - low) / (slope * 2.0)
	return Vector3((high.x + low.x) * 0.5, (high.y + low.y) * 0.5, maxf(distance.x, distance.y))
