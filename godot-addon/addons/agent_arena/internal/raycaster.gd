extends RefCounted
## Casts rays against the terrain of a body's world, in 2D or 3D.
##
## Terrain is what does not move by itself: static bodies, platforms, tile maps, grid maps and CSG.

const _CollisionBounds := preload("collision_bounds.gd")
const _Coordinates := preload("coordinates.gd")
const ALL_LAYERS := 0xFFFFFFFF
## The number of characters and rigid bodies that one ray passes through.
const MAX_SKIPPED_BODIES := 16

## What the latest ray hit.
var collider: Object
## Read-only; see `set_layers`.
var layers := ALL_LAYERS

var _body: Node
var _offset: Vector3
## One of each pair is set.
var _space_2d: PhysicsDirectSpaceState2D
var _space_3d: PhysicsDirectSpaceState3D
var _query_2d: PhysicsRayQueryParameters2D
var _query_3d: PhysicsRayQueryParameters3D
var _query: RefCounted
var _own_rids: Array[RID] = []


func _init(body: Node) -> void:
	_body = body
	_offset = _CollisionBounds.new(body).box.get_center()
	if body is Node3D:
		_space_3d = body.get_world_3d().direct_space_state
		_query_3d = PhysicsRayQueryParameters3D.new()
		_query = _query_3d
	else:
		_space_2d = body.get_world_2d().direct_space_state
		_query_2d = PhysicsRayQueryParameters2D.new()
		_query = _query_2d
	if body is CollisionObject2D or body is CollisionObject3D:
		_own_rids.append(body.get_rid())
	_query.exclude = _own_rids


## The layers that stop `body`. One with no physics of its own may be stopped by any.
static func get_blocking_layers(body: Node) -> int:
	return body.collision_mask if body is PhysicsBody2D or body is PhysicsBody3D else ALL_LAYERS


static func is_terrain(object: Object) -> bool:
	if object is CharacterBody2D or object is CharacterBody3D:
		# With no script, it is a platform that an animation moves.
		return object.get_script() == null
	return not (object is RigidBody2D or object is RigidBody3D)


func set_layers(value: int) -> void:
	if value != layers:
		layers = value
		_query.collision_mask = value


## A body's origin is often at its feet, where a ray would graze the floor.
func get_center() -> Vector3:
	return _Coordinates.get_position(_body) + _offset


func can_see(origin: Vector3, target: Node, target_center: Vector3) -> bool:
	if cast(origin, target_center) < 0.0:
		return true
	return collider is Node and (collider == target or target.is_ancestor_of(collider))


## Returns the distance to the first terrain, or -1. In 3D, a ray that starts inside a convex
## shape returns 0 if `hits_from_inside`.
func cast(from: Vector3, to: Vector3, hits_from_inside: bool = false) -> float:
	if _query_3d:
		_query_3d.from = from
		_query_3d.to = to
		_query_3d.hit_from_inside = hits_from_inside
	else:
		_query_2d.from = Vector2(from.x, from.z)
		_query_2d.to = Vector2(to.x, to.z)
	var hit := (
		_space_3d.intersect_ray(_query_3d) if _query_3d else _space_2d.intersect_ray(_query_2d)
	)
	if hit and not is_terrain(hit.collider):
		hit = _cast_past_bodies(hit)
	if not hit:
		return -1.0
	collider = hit.collider
	return from.distance_to(hit.position) if _query_3d else _query_2d.from.distance_to(hit.position)


func _cast_past_bodies(hit: Dictionary) -> Dictionary:
	var excluded := _own_rids.duplicate()
	while hit and not is_terrain(hit.collider) and excluded.size() < MAX_SKIPPED_BODIES:
		excluded.append(hit.rid)
		_query.exclude = excluded
		hit = (
			_space_3d.intersect_ray(_query_3d) if _query_3d else _space_2d.intersect_ray(_query_2d)
		)
	_query.exclude = _own_rids
	return hit
