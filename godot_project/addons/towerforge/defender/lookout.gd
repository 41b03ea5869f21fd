@tool
class_name TfLookout
extends TfDefenderObserver
## @deprecated: The former name of [TfDefenderObserver].
