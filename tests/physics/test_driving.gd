extends "res://tests/styled_case.gd"

const SPEED = 12.0


func make_car(place):
	var car = configured(VehicleBody3D.new(), {"mass": 1200.0, "transform": place, "can_sleep": false})
	var hull = configured(BoxShape3D.new(), {"size": Vector3(1.7, 0.8, 4.0)})
	car.add_child(configured(CollisionShape3D.new(), {"shape": hull, "position": Vector3(0, 0.5, 0)}))
	var springs = {
		"wheel_radius": 0.33, "wheel_rest_length": 0.25, "suspension_stiffness": 40.0, "wheel_friction_slip": 3.0
	}
	springs.merge({"damping_compression": 1.5, "damping_relaxation": 2.0, "suspension_max_force": 20000.0})
	for corner in [Vector3(-0.8, 0, 1.3), Vector3(0.8, 0, 1.3), Vector3(-0.8, 0, -1.3), Vector3(0.8, 0, -1.3)]:
		var uses = {"position": corner, "use_as_steering": corner.z > 0, "use_as_traction": true}
		car.add_child(configured(VehicleWheel3D.new(), springs.merged(uses)))
	stage.add_child(car)
	return car


func test_a_car_drives_a_banked_road_through_a_tunnel_and_over_a_bridge_with_every_wheel_down():
	var land = func(x, z): return 34 * exp(-pow((x - 90) / 32, 2)) - 28 * exp(-pow((x + 90) / 26, 2)) + z * 0.25
	var terrain = make_shaped(Vector2i(449, 161), 1.0, land, {"collision_enabled": true})
	var corners = [
		Vector3(205, 0, 20), Vector3(95, 0, -25), Vector3(0, 0, 25), Vector3(-90, 0, -15), Vector3(-205, 0, 25)
	]
	var road = add_rail(terrain, corners)
	road.set_meta("rail_style", style("road"))
	road.set_meta("rail_min_radius", 45.0)
	terrain.generate()
	var kinds = terrain.get_rail_spans(0).map(func(span): return span.kind)
	check("tunnel" in kinds and "bridge" in kinds and Array(terrain.get_rail_profile(0).cross_slopes).max() > 0.06)
	var curve = terrain.get_rail_curve(0)
	var in_lane = func(offset): return curve.sample_baked_with_rotation(offset) * Vector3(1.6, 0, 0)
	var start = Transform3D(Basis.looking_at(in_lane.call(6) - in_lane.call(9)), in_lane.call(6) + Vector3.UP * 0.7)
	var car = make_car(start)
	var wheels = car.find_children("*", "VehicleWheel3D", false, false)
	var lifts = []
	var lowest_speed = INF
	var offset = 0.0
	# The usual step, twenty times as often.
	configured(Engine, {"physics_ticks_per_second": 1200, "time_scale": 20.0})
	for step in 5000:
		await tree.physics_frame
		offset = terrain.get_nearest_rail(car.position).offset
		var ahead = car.to_local(in_lane.call(offset + 7))
		car.steering = atan2(ahead.x, ahead.z) * 0.8
		car.engine_force = clampf((SPEED - car.linear_velocity.length()) * 600, -900, 900) if step > 60 else 0.0
		if step > 60 and not wheels.all(func(wheel): return wheel.is_in_contact()):
			lifts.append(roundi(offset))
		lowest_speed = minf(lowest_speed, car.linear_velocity.length()) if offset > 60 else INF
		if offset > curve.get_baked_length() - 12:
			break
	configured(Engine, {"physics_ticks_per_second": 60, "time_scale": 1.0})
	check(offset > curve.get_baked_length() - 12, "it stopped at %.0f m" % offset)
	check(lowest_speed > SPEED * 0.85, "it slowed to %.1f m/s" % lowest_speed)
	equal(lifts, [], "a wheel left the road at these metres")
