@tool
class_name TfSurveyor
extends TfRoadMask
## @deprecated: The former name of [TfRoadMask].
