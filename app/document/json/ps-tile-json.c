#include "app/document/json/ps-tile-json.h"

#include "app/document/json/ps-json-values.h"
#include "app/listing/ps-listing.h"
#include "app/words/ps-tile-words.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-untranslated.h"

static void
put_touch (JsonObject *object, const PsTouch *touch, guint32 first_step)
{
  static const char *const parts[] = {
    [PS_PART_OUTPUTS] = "outputs", [PS_PART_FETCH] = "fetch", [PS_PART_BEGIN] = "begin",
    [PS_PART_WINDOW] = "window",   [PS_PART_TAP] = "tap",     [PS_PART_FINISH] = "finish",
  };
  static const char *const keys[PS_N_TOUCH_KEYS] = {
    [PS_TOUCH_RECIPE_STEP] = "recipeStep",
    [PS_TOUCH_STAGE] = "stage",
    [PS_TOUCH_STEP] = "programStep",
    [PS_TOUCH_PEER] = "peer",
    [PS_TOUCH_WORKER] = "worker",
    [PS_TOUCH_ENTRIES] = "entries",
    [PS_TOUCH_PART] = "part",
  };

  for (PsTouchKey key = 0; key < PS_N_TOUCH_KEYS; key++)
    {
      const PsRange range = touch->keys[key];

      if (range.count == 0)
        continue;

      if (key == PS_TOUCH_PART)
        json_object_set_string_member (object, keys[key], parts[range.first]);
      else if (key == PS_TOUCH_ENTRIES)
        ps_json_put_counts (object, keys[key],
                            (guint64[]){ range.first, (guint64) range.first + range.count }, 2);
      else
        ps_json_put_count (object, keys[key], range.first - (key == PS_TOUCH_STEP) * first_step);
    }
}

static void
put_line (JsonObject *object, const PsLine *line, guint32 first_step)
{
  static const char *const kinds[] = {
    [PS_LINE_CODE] = "code",
    [PS_LINE_REMOVED] = "removed",
    [PS_LINE_ADDED] = "added",
    [PS_LINE_COMMENT] = "comment",
  };

  json_object_set_string_member (object, "kind", kinds[line->kind]);
  ps_json_put_count (object, "depth", line->depth);
  json_object_set_string_member (object, "code", line->code);
  json_object_set_string_member (object, "note", line->note);
  put_touch (ps_json_put_object (object, "touches"), &line->touch, first_step);

  if (line->n_bytes > 0)
    ps_json_put_count (object, "bytes", line->n_bytes);
  if (line->cycles > 0)
    {
      ps_json_put_count (object, "cycles", line->cycles);
      json_object_set_string_member (object, "figureKind", ps_figure_kind_to_string (line->figure));
    }
}

static void
put_pass (JsonObject *object, const PsTiming *timing, PsPassId pass, guint32 tile)
{
  ps_json_put_count (object, "simulatedCycles", timing->passes[pass].cycles);
  if (tile != PS_NONE)
    ps_json_put_count (object, "tile", tile);

  JsonObject *levels = ps_json_put_object (object, "levels");

  for (PsLevel level = 0; level < PS_N_LEVELS; level++)
    {
      if (tile == PS_NONE && ps_level_is_of_tile (level))
        continue;

      g_autoptr (PsListing) listing = ps_listing_new (timing, level, pass, tile, G_MAXUINT);
      JsonArray *lines = ps_json_put_array (levels, ps_level_to_string (level));

      for (guint i = 0; i < listing->lines->len; i++)
        put_line (ps_json_append_object (lines), ps_listing_get_line (listing, i),
                  timing->plan->program.passes[pass].steps.first);
    }
}

JsonNode *
ps_program_to_json (const PsTiming *timing, const guint32 *tiles)
{
  const PsPlan *plan = timing->plan;
  g_auto (PsUntranslated) english = ps_untranslated_begin ();
  JsonObject *result = json_object_new ();

  json_object_set_string_member (result, "format", "poolscope-program");
  ps_json_put_count (result, "version", 1);
  json_object_set_member (result, "problem",
                          ps_problem_to_json (&plan->problem, PS_PROBLEM_JSON_RESULT));

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    if (plan->passes[pass].requested)
      put_pass (ps_json_put_object (result, ps_pass_id_to_string (pass)), timing, pass,
                tiles[pass]);

  return ps_json_node_take (result);
}

static const char *
name_cause (PsTileCause cause)
{
  return ps_cause_to_string (ps_tile_cause_get_cause (cause));
}

static void
put_peers (JsonArray *array, const PsPeerList *list)
{
  for (guint i = 0; i < list->peers->len; i++)
    {
      JsonObject *peer = ps_json_append_object (array);

      ps_json_put_count (peer, "tile", ps_peer_list_get (list, i)->tile);
      ps_json_put_count (peer, "bytes", ps_peer_list_get (list, i)->n_bytes);
    }
}

static void
put_costs (JsonObject *object, const PsTileCosts *costs)
{
  ps_json_put_count (object, "tile", costs->tile);
  json_object_set_boolean_member (object, "idle", costs->idle);
  ps_json_put_count (object, "cycles", costs->cycles);

  JsonObject *causes = ps_json_put_object (object, "causes");

  for (PsTileCause cause = 0; cause < PS_N_TILE_CAUSES; cause++)
    ps_json_put_count (causes, name_cause (cause), costs->parts[cause]);

  ps_json_put_count (object, "outputs", costs->n_outputs);
  ps_json_put_count (object, "entries", costs->n_entries);
  ps_json_put_count (object, "taps", costs->n_taps);
  ps_json_put_count (object, "localBytes", costs->peers->local_bytes);
  put_peers (ps_json_put_array (object, "receivesFrom"), &costs->peers->received);
  put_peers (ps_json_put_array (object, "sendsTo"), &costs->peers->sent);
}

JsonObject *
ps_tile_account_to_json (const PsTiming *timing, PsScope scope, guint32 tile)
{
  g_auto (PsUntranslated) english = ps_untranslated_begin ();
  g_autoptr (PsTileAccount) account = ps_tile_account_new (timing, scope, tile);
  JsonObject *object = json_object_new ();

  put_costs (object, &account->own);
  put_costs (ps_json_put_object (object, "median"), &account->median);
  ps_json_put_count (object, "slowerTiles", account->n_slower);
  json_object_set_string_member (object, "cause", name_cause (account->cause));
  ps_json_take_text (object, "message", ps_describe_tile_account (account));

  JsonObject *kinds = ps_json_put_object (object, "figureKinds");

  json_object_set_string_member (kinds, "cycles", ps_figure_kind_to_string (PS_FIGURE_MODELLED));
  for (PsTileCause cause = 0; cause < PS_N_TILE_CAUSES; cause++)
    json_object_set_string_member (kinds, name_cause (cause),
                                   ps_figure_kind_to_string (account->kinds[cause]));

  return object;
}
