@tool
extends "named_list.gd"
## The channels, each followed by the values of its palette.

## A row's id is its channel's index times this, plus one more than its value's place, or 0 for the channel itself.
const STRIDE := 100000


func _init(own_session: Session) -> void:
	super(own_session, "Channels", "Press + to add a channel of whole numbers for your game.")
	Style.button(header, "Edit", "Edit the chosen channel and its palette in the inspector", _inspect).name = "Edit"
	Style.button(header, "InsertAfter", "Add a value to the chosen channel", _add_value).name = "AddValue"
	Style.button(header, "Add", "Add a channel", _add).name = "Add"
	Style.button(header, "Remove", "Remove the chosen channel and its paint", _remove).name = "Remove"


func _channels() -> Array:
	return session.terrain.control_layers.channels.filter(is_instance_valid) if session.terrain.control_layers else []


func _chosen() -> TerrainChannel:
	var index := session.painter.channel_index
	return _channels()[index] if index < _channels().size() else null


func _rows() -> Array:
	var rows := []
	for index: int in _channels().size():
		var channel: TerrainChannel = _channels()[index]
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
	var channel: TerrainChannel = _channels()[id / STRIDE].duplicate()
	var labels := channel.labels.duplicate()
	if id % STRIDE == 0:
		channel.resource_name = text
	else:
		labels.resize(channel.values.size())
		labels[id % STRIDE - 1] = text
	channel.labels = labels
	_replace(id / STRIDE, channel, "Rename in Channel")


func _inspect() -> void:
	if _chosen():
		EditorInterface.inspect_object(_chosen(), "", true)


func _add() -> void:
	var channel := TerrainChannel.new()
	var names := _channels().map(func(own: TerrainChannel) -> String: return own.resource_name)
	var number := names.size()
	while "channel_%d" % number in names:
		number += 1
	channel.resource_name = "channel_%d" % number
	session.set_option("channel_index", names.size())
	_extend(channel, "Add Channel")


func _add_value() -> void:
	if _chosen():
		_extend(_chosen().duplicate(), "Add Channel Value")


func _extend(channel: TerrainChannel, title: String) -> void:
	var value: int = Array(channel.values).max() + 1 if channel.values else 1
	channel.values += PackedInt32Array([value])
	channel.labels += PackedStringArray(["Value %d" % value])
	channel.colors += PackedColorArray([Color.from_hsv(fmod(value * 0.382, 1.0), 0.65, 0.95)])
	_replace(session.painter.channel_index, channel, title)
	session.set_option("channel_value", value)


func _remove() -> void:
	if _chosen():
		_replace(session.painter.channel_index, null, "Remove Channel")
		session.set_option("channel_index", 0)


func _replace(index: int, channel: TerrainChannel, title: String) -> void:
	var channels := _channels()
	channels.resize(maxi(channels.size(), index + 1))
	channels[index] = channel
	session.edits.set_list(session.terrain, title, "channels", channels.filter(is_instance_valid))
