@tool
extends "named_list.gd"
## The channels, each followed by the values of its palette.

## A row's id is its channel's index times this, plus one more than its value's place, or 0 for the channel itself.
const STRIDE := 100000


func _init(given_session: Session) -> void:
	super(given_session, "Channels", "Press + to add a channel of whole numbers for your game.")
	Style.button(header, "Edit", "Edit the chosen channel and its palette in the inspector", _inspect).name = "Edit"
	Style.button(header, "InsertAfter", "Add a value to the chosen channel", _add_value).name = "AddValue"
	Style.button(header, "Add", "Add a channel", _add).name = "Add"
	Style.button(header, "Remove", "Remove the chosen channel and its paint", _remove).name = "Remove"


## With its empty entries, so that an index here is the painter's and the overlay's.
func _channels() -> Array:
	return session.terrain.control_layers.channels if session.terrain.control_layers else []


func _chosen() -> TerrainChannel:
	return session.palette().channel_at(session.painter.channel_index)


func _rows() -> Array:
	var rows := []
	for index: int in _channels().size():
		var channel: TerrainChannel = _channels()[index]
		if channel == null:
			continue
		rows.append(
			{
				"id": index * STRIDE,
				"name": channel.resource_name,
				"hint": "Scripts read it as channel:" + channel.resource_name
			}
		)
		for place: int in channel.values.size():
			var label := channel.labels[place] if place < channel.labels.size() else str(channel.values[place])
			var color := channel.colors[place] if place < channel.colors.size() else Color.GRAY
			rows.append(
				{
					"id": index * STRIDE + place + 1,
					"name": label,
					"color": color,
					"hint": "Value %d" % channel.values[place]
				}
			)
	return rows


func _decorate(item: TreeItem, row: Dictionary) -> void:
	if "color" in row:
		super(item, row)


func _current() -> int:
	return (
		session.painter.channel_index * STRIDE
		+ (_chosen().values.find(session.painter.channel_value) + 1 if _chosen() else 0)
	)


func _choose(id: int) -> void:
	session.set_option("channel_index", id / STRIDE)
	if _chosen().values:
		session.set_option("channel_value", _chosen().values[maxi(id % STRIDE - 1, 0)])


func _rename(id: int, text: String) -> void:
	var channel := session.palette().channel_at(id / STRIDE)
	var values := {"resource_name": text}
	if id % STRIDE > 0:
		var labels := channel.labels.duplicate()
		labels.resize(channel.values.size())
		labels[id % STRIDE - 1] = text
		values = {"labels": labels}
	session.edits.set_on_entry(session.terrain, "Rename in Channel", "channels", id / STRIDE, values)


func _inspect() -> void:
	if _chosen() and session.edits.storage.claim(session.terrain, "control_layers"):
		EditorInterface.inspect_object(_chosen(), "", true)


func _add() -> void:
	var channel := TerrainAuthoring._make_channel(session.terrain.control_layers)
	var index := _channels().size()
	session.edits.put_entry(session.terrain, "Add Channel", "channels", index, channel)
	session.set_option("channel_index", index)
	session.set_option("channel_value", channel.values[-1])


func _add_value() -> void:
	if _chosen():
		var palette := TerrainAuthoring._get_longer_palette(_chosen())
		session.edits.set_on_entry(session.terrain, "Add Channel Value", "channels", _current() / STRIDE, palette)
		session.set_option("channel_value", palette["values"][-1])


func _remove() -> void:
	if _chosen():
		session.edits.remove_entry(session.terrain, "Remove Channel", "channels", session.painter.channel_index)
		session.set_option("channel_index", maxi(_channels().find_custom(is_instance_valid), 0))
