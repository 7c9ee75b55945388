#include <gio/gio.h>
#include <pango/pangocairo.h>
