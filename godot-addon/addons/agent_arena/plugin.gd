@tool
extends EditorPlugin
## Shows the bridge's address in the project settings. The nodes work without the plugin.

const _BridgeConnection := preload("internal/bridge_connection.gd")


func _enter_tree() -> void:
	if not ProjectSettings.has_setting(_BridgeConnection.URL_SETTING):
		ProjectSettings.set_setting(_BridgeConnection.URL_SETTING, _BridgeConnection.DEFAULT_URL)
	ProjectSettings.set_initial_value(_BridgeConnection.URL_SETTING, _BridgeConnection.DEFAULT_URL)
	ProjectSettings.set_as_basic(_BridgeConnection.URL_SETTING, true)
