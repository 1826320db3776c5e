from django import template

from common import branding

register = template.Library()
register.simple_tag(branding.game_name)
register.simple_tag(branding.bot_name)
