@tool
extends RefCounted
## Runs the `test_*.gd` files of the folder named by `--suite=`, or the tests that `--only=` names.


static func option(name):
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--%s=" % name):
			return argument.get_slice("=", 1)
	return ""


static func run(tree):
	var folder = "res://tests".path_join(option("suite"))
	var counts = {"passed": 0, "failed": 0}
	for file in DirAccess.get_files_at(folder):
		if not file.match("test_*.gd"):
			continue
		var script = load(folder.path_join(file))
		for method in script.get_script_method_list():
			var title = "%s: %s" % [file.get_basename(), method.name]
			if method.name.begins_with("test_") and (option("only") in title or not option("only")):
				var failures = await _run_one(tree, script.new(), method.name)
				print("FAIL " if failures else "ok   ", title.replace("test_", ""))
				for failure in failures.slice(0, 5):
					print("       ", failure)
				counts["failed" if failures else "passed"] += 1
	print("%d passed, %d failed" % [counts.passed, counts.failed])
	tree.quit(1 if counts.failed else 0)


static func _run_one(tree, case, method):
	case.tree = tree
	case.stage = Node3D.new()
	tree.root.add_child(case.stage)
	await case.call(method)
	await tree.process_frame
	case.stage.free()
	await tree.process_frame
	return case.failures if case.checks else ["it checked nothing"]
