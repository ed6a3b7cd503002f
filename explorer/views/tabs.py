"""The tabs, in order. A new tab is a View listed here, with a template of the same name."""

from typing import Any

from explorer.views.base import View
from explorer.views.curve import CurveView
from explorer.views.rules import RulesView
from explorer.views.space import SpaceView
from explorer.views.table import TableView
from explorer.views.thresholds import ThresholdsView

_VIEWS: tuple[type[View[Any]], ...] = CurveView, TableView, SpaceView, ThresholdsView, RulesView
TABS = {view.kind.tab: view for view in _VIEWS}
