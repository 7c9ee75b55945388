/* Lowering: what happened to the tensor. The first row shows the whole way. Then come the recipe's
 * steps as they run, each pool with the rules that applied and the work that came of them. Rules
 * that did not apply are folded away, unless the last edit changed them. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/ui/views/ps-view-types.h"
#include "app/ui/widgets/ps-chart-view.h"
#include "app/ui/widgets/ps-facts.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/words/ps-step-words.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-wording.h"
#include "engine/recipe/ps-recipe-text.h"
#include "sim/trace/ps-inspect.h"

#include <glib/gi18n.h>

typedef enum
{
  ITEM_OVERVIEW,
  ITEM_RULE,
  ITEM_WORK, /* of a pool */
  ITEM_OTHER_STEP,
} ItemKind;

typedef struct
{
  ItemKind kind;
  guint recipe_step;
  guint32 step; /* of the program, where it belongs to a pool; or PS_NONE */
  const PsDecision *decision;
  gboolean has_changed;
  PsWord section;
} Item;

G_DECLARE_FINAL_TYPE (PsLoweringView, ps_lowering_view, PS, LOWERING_VIEW, PsView)

struct _PsLoweringView
{
  PsView parent_instance;

  GtkListBox *rules;
  GtkLabel *title;
  GtkLabel *purpose;
  GtkListBox *conditions;
  PsChartView *chart;
  PsFacts *steps;
  GtkToggleButton *unfold;
  GtkLabel *n_folded;

  PsPassId pass;      /* that is listed */
  const char *chosen; /* the widget name of the row that was shown last; interned */
  guint chosen_step;  /* and its step of the recipe */
  PsSlice slice;      /* of the program's chart */
};

G_DEFINE_FINAL_TYPE (PsLoweringView, ps_lowering_view, PS_TYPE_VIEW)

static GtkWidget *
new_mark (gboolean holds)
{
  const char *meaning = holds ? _ ("The condition is met") : _ ("The condition is not met");
  GtkWidget *mark = g_object_new (GTK_TYPE_IMAGE, "icon-name",
                                  holds ? "object-select-symbolic" : "window-close-symbolic",
                                  "tooltip-text", meaning, "css-classes",
                                  (const char *[]){ holds ? "success" : "error", NULL }, NULL);

  ps_ui_set_accessible_name (mark, meaning);
  return mark;
}

static GtkWidget *
new_label (const char *text, const char *style, const char *second_style)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                       PANGO_WRAP_WORD_CHAR, "hexpand", TRUE, "css-classes",
                       (const char *[]){ style, second_style, NULL }, NULL);
}

static void
clear_list (GtkListBox *list)
{
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (list, 0)) != NULL;)
    gtk_list_box_remove (list, GTK_WIDGET (row));
}

/* What became of the tensor, or the first condition that failed. May be NULL. */
static char *
summarise (const PsDecision *decision)
{
  PsWord before = ps_word_shape (&decision->before);
  PsWord after = ps_word_shape (&decision->after);

  if (decision->applied)
    return g_str_equal (before.str, after.str) ? NULL
                                               : g_strdup_printf ("%s → %s", before.str, after.str);

  for (guint i = 0; i < decision->n_conditions; i++)
    if (!decision->conditions[i].holds)
      return ps_describe_condition (&decision->conditions[i], decision->before.n_dims);

  return NULL;
}

static const Item *
get_item (GtkListBoxRow *row)
{
  return g_object_get_data (G_OBJECT (row), "item");
}

static gboolean
is_applied (const Item *item)
{
  return item->kind != ITEM_RULE || item->decision->applied;
}

/* `summary` may be NULL. */
static void
add_row (PsLoweringView *self, const Item *item, const char *id, const char *title,
         const char *summary)
{
  g_autofree char *name = g_strconcat ("rule-", id, NULL);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "name", name, NULL);

  gtk_box_append (GTK_BOX (box),
                  new_label (title, is_applied (item) ? "heading" : "dim-label", NULL));
  if (summary != NULL)
    gtk_box_append (GTK_BOX (box), new_label (summary, "caption", "dim-label"));
  if (item->has_changed)
    gtk_box_append (GTK_BOX (box), new_label (_ ("Changed by the last edit"), "caption", "accent"));

  g_object_set_data_full (G_OBJECT (row), "item", g_memdup2 (item, sizeof *item), g_free);
  gtk_list_box_append (self->rules, row);
}

static void
update_header (GtkListBoxRow *row, GtkListBoxRow *before, gpointer user_data)
{
  const char *section = get_item (row)->section.str;
  gboolean is_first = before != NULL && !g_str_equal (section, get_item (before)->section.str);

  gtk_list_box_row_set_header (row, is_first ? new_label (section, "caption-heading", "dim-label")
                                             : NULL);
}

static gboolean
is_unfolded (GtkListBoxRow *row, gpointer view)
{
  return is_applied (get_item (row)) || get_item (row)->has_changed
         || gtk_list_box_row_is_selected (row)
         || gtk_toggle_button_get_active (PS_LOWERING_VIEW (view)->unfold);
}

/* Returns how many did not apply. */
static guint
add_rules (PsLoweringView *self, Item item, const PsDecisions *decisions, const PsComparison *edit)
{
  guint n_folded = 0;

  item.kind = ITEM_RULE;
  for (item.decision = decisions->items; item.decision < decisions->items + decisions->n_items;
       item.decision++)
    {
      g_autofree char *summary = summarise (item.decision);

      item.has_changed = FALSE;
      for (guint i = 0; edit != NULL && i < edit->changes->len; i++)
        {
          const PsPlanChange *change = &g_array_index (edit->changes, PsPlanChange, i);

          item.has_changed |=
              change->kind == PS_CHANGE_RULE && change->after.decision == item.decision;
        }

      add_row (self, &item, ps_rule_to_string (item.decision->rule),
               ps_name_rule (item.decision->rule), summary);
      n_folded += !item.decision->applied;
    }
  return n_folded;
}

static PsWord
word_section (const PsPlan *plan, guint32 step)
{
  const PsPass *pass = &plan->passes[plan->program.steps[step].pass];

  return plan->recipe.n_steps > 1 || pass->n_stages > 1 ? ps_word_main_step (plan, step)
                                                        : ps_word_printf ("%s", _ ("On the way"));
}

static void
add_work (PsLoweringView *self, const PsTiming *timing, Item item, const char *title)
{
  add_row (self, &item, "program", title,
           ps_word_printf (_ ("split over %s"),
                           ps_word_tiles (timing->steps[item.step].n_busy_tiles).str)
               .str);
}

static guint
add_pool (PsLoweringView *self, const PsTiming *timing, const PsRoute *route,
          const PsComparison *edit)
{
  const PsPass *pass = &timing->plan->passes[self->pass];
  const PsStage *scaling = ps_pass_find_stage (pass, route->recipe_step, PS_ROLE_MAX_SCALE);
  Item item = { ITEM_WORK, route->recipe_step,
                scaling != NULL ? scaling->compute_step : route->main_step };

  item.section = word_section (timing->plan, item.step);

  guint n_folded = add_rules (self, item, &route->decisions, edit);

  if (route->method != PS_METHOD_POOLING)
    add_work (self, timing, item, ps_name_method (route->method));
  for (const PsStage *stage = pass->stages; stage < pass->stages + pass->n_stages; stage++)
    if (stage->recipe_step == route->recipe_step)
      {
        item.step = stage->compute_step;
        item.section = word_section (timing->plan, item.step);
        n_folded += add_rules (self, item, &stage->decisions, edit);
        add_work (self, timing, item, ps_name_method (PS_METHOD_POOLING));
      }
  return n_folded;
}

/* The shape that a pass takes into a step of the recipe, or brings out of one. */
static const PsShape *
get_shape (const PsPlan *plan, PsPassId pass, guint recipe_step, gboolean after)
{
  return &plan->recipe.values[recipe_step + (after == (pass == PS_PASS_FWD))].shape;
}

static PsWord
word_reshaping (const PsShape *before, const PsShape *after)
{
  return ps_word_printf ("%s → %s", ps_word_shape (before).str, ps_word_shape (after).str);
}

/* A rule that has just changed; or else the row that was shown before, or the first. */
static GtkListBoxRow *
choose_row (PsLoweringView *self)
{
  GtkListBoxRow *kept = NULL;
  GtkListBoxRow *row;

  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->rules, i)) != NULL; i++)
    if (get_item (row)->has_changed)
      return row;
    else if (kept == NULL && get_item (row)->recipe_step == self->chosen_step
             && g_strcmp0 (gtk_widget_get_name (GTK_WIDGET (row)), self->chosen) == 0)
      kept = row;

  return kept != NULL ? kept : gtk_list_box_get_row_at_index (self->rules, 0);
}

static void
list_rows (PsLoweringView *self, PsSession *session)
{
  const PsTiming *timing = ps_session_get_timing (session);
  const PsTiming *previous = ps_session_get_previous_timing (session);
  const PsPlan *plan = timing->plan;
  g_autoptr (PsComparison) edit = previous != NULL ? ps_comparison_new (previous, timing) : NULL;
  gboolean is_forward = self->pass == PS_PASS_FWD;
  guint n_folded = 0;

  clear_list (self->rules);
  add_row (self, &(Item){ ITEM_OVERVIEW, 0, PS_NONE }, "overview", _ ("The whole way"),
           word_reshaping (is_forward ? &plan->input_shape : &plan->output_shape,
                           is_forward ? &plan->output_shape : &plan->input_shape)
               .str);

  for (guint i = 0; i < plan->recipe.n_steps; i++)
    {
      guint step = is_forward ? i : plan->recipe.n_steps - 1 - i;
      const PsRoute *route = ps_pass_find_route (&plan->passes[self->pass], step);
      g_autofree char *text = ps_recipe_step_to_text (&plan->recipe.steps[step]);

      if (route != NULL)
        n_folded += add_pool (self, timing, route, edit);
      else
        add_row (
            self,
            &(Item){ ITEM_OTHER_STEP, step, PS_NONE, .section = ps_word_recipe_step (plan, step) },
            "step", text,
            word_reshaping (get_shape (plan, self->pass, step, FALSE),
                            get_shape (plan, self->pass, step, TRUE))
                .str);
    }

  gtk_widget_set_visible (GTK_WIDGET (self->unfold), n_folded > 0);
  gtk_label_set_text (self->n_folded, ps_word_printf (ngettext ("%u rule did not apply",
                                                                "%u rules did not apply", n_folded),
                                                      n_folded)
                                          .str);
  gtk_list_box_select_row (self->rules, choose_row (self));
}

static void
show_rule (PsLoweringView *self, const PsPlan *plan, const PsDecision *decision)
{
  g_autofree char *title = g_strdup_printf (
      decision->applied ? _ ("%s: applied") : _ ("%s: not applied"), ps_name_rule (decision->rule));

  gtk_label_set_text (self->title, title);
  gtk_label_set_text (self->purpose, ps_purpose_rule (decision->rule));
  ps_chart_view_take_chart (self->chart, ps_rule_chart_new (plan, decision));
  ps_chart_view_set_title (self->chart, decision->applied ? _ ("Before and after")
                                                          : _ ("The tensor stays as it is"));

  for (guint i = 0; i < decision->n_conditions; i++)
    {
      const PsCondition *condition = &decision->conditions[i];
      g_autofree char *text = ps_describe_condition (condition, decision->before.n_dims);
      GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);

      gtk_box_append (GTK_BOX (box), new_mark (condition->holds));
      gtk_box_append (GTK_BOX (box), new_label (text, condition->holds ? NULL : "heading", NULL));
      gtk_list_box_append (self->conditions, g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box,
                                                           "activatable", FALSE, NULL));
    }
}

/* Moves the cut to the selection, and draws it again if it moved or `is_new`. */
static void
show_partition (PsLoweringView *self, PsSession *session, guint32 step, gboolean is_new)
{
  const PsPlan *plan = ps_session_get_plan (session);

  if (is_new)
    self->slice = ps_slice_default (plan, ps_inspect_result_tensor (plan, step));
  if (ps_slice_follow (&self->slice, plan, ps_session_get_selection (session)) || is_new)
    ps_chart_view_take_chart (self->chart, ps_partition_chart_new (plan, step, &self->slice));
}

/* What the tiles do for one step of the recipe. */
static void
show_steps (PsLoweringView *self, const PsTiming *timing, guint recipe_step)
{
  const PsProgram *program = &timing->plan->program;
  gboolean has_steps = FALSE;

  ps_facts_add_row (
      self->steps,
      (const char *[]){ _ ("The tiles’ work"), _ ("Busy tiles"), _ ("Modelled cycles"), NULL },
      ps_purpose_figure_kind (PS_FIGURE_MODELLED), "heading");
  for (guint32 step = 0; step < program->n_steps; step++)
    if (ps_scope_has_step (ps_scope_of_recipe_step (self->pass, recipe_step), program, step))
      {
        has_steps = TRUE;
        ps_facts_add_row (self->steps,
                          (const char *[]){ ps_step_get_label (program, step),
                                            ps_word_count (timing->steps[step].n_busy_tiles).str,
                                            ps_word_count (timing->steps[step].cycles).str, NULL },
                          NULL, NULL);
      }
  ps_facts_finish (self->steps);
  gtk_widget_set_visible (GTK_WIDGET (self->steps), has_steps);
}

static void
show_item (PsLoweringView *self, const PsTiming *timing, const Item *item)
{
  const PsPlan *plan = timing->plan;
  const PsRoute *route = ps_pass_find_route (&plan->passes[self->pass], item->recipe_step);

  clear_list (self->conditions);
  gtk_widget_set_visible (GTK_WIDGET (self->conditions),
                          item->kind == ITEM_RULE && item->decision->n_conditions > 0);
  gtk_widget_set_visible (GTK_WIDGET (self->title), item->kind != ITEM_OVERVIEW);
  gtk_widget_set_visible (GTK_WIDGET (self->purpose), item->kind != ITEM_OVERVIEW);
  gtk_widget_hide (GTK_WIDGET (self->steps));

  switch (item->kind)
    {
    case ITEM_OVERVIEW:
      ps_chart_view_take_chart (self->chart, ps_lowering_chart_new (plan, self->pass));
      break;
    case ITEM_RULE:
      show_rule (self, plan, item->decision);
      break;
    case ITEM_WORK:
      gtk_label_set_text (self->title, ps_name_method (route->method));
      gtk_label_set_text (self->purpose, ps_purpose_method (route->method));
      show_steps (self, timing, item->recipe_step);
      break;
    case ITEM_OTHER_STEP:
      gtk_label_set_text (self->title, item->section.str);
      ps_label_show_text (self->purpose, ps_op_is_view (plan->recipe.steps[item->recipe_step].op)
                                             ? _ ("A view: it renames the elements and moves none. "
                                                  "The next exchange or copy pays for it.")
                                             : NULL);
      ps_chart_view_take_chart (
          self->chart,
          ps_shapes_chart_new (plan, get_shape (plan, self->pass, item->recipe_step, FALSE),
                               get_shape (plan, self->pass, item->recipe_step, TRUE)));
      ps_chart_view_set_title (self->chart, _ ("Before and after"));
      show_steps (self, timing, item->recipe_step);
      break;
    }
}

/* A pool that is picked here is picked for every view, and the other way round. */
static void
share_step (PsLoweringView *self, PsSession *session, gboolean is_picked_here)
{
  const PsPlan *plan = ps_session_get_plan (session);
  PsSelection selection = *ps_session_get_selection (session);
  guint32 step = ps_scope_get_main_step (ps_session_get_scope (session), plan);
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->rules);

  if (get_item (row)->step == PS_NONE || get_item (row)->step == step)
    return;

  if (is_picked_here)
    {
      ps_selection_follow_to_step (&selection, plan, get_item (row)->step);
      ps_session_set_selection (session, &selection);
      return;
    }

  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->rules, i)) != NULL; i++)
    if (get_item (row)->kind == ITEM_WORK && get_item (row)->step == step)
      gtk_list_box_select_row (self->rules, row);
}

static void
ps_lowering_view_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsLoweringView *self = PS_LOWERING_VIEW (view);
  gboolean is_new = (changes & (PS_VIEW_SCOPE | PS_VIEW_CONTROLS)) != 0;
  gboolean is_relisted = (changes & PS_VIEW_PLAN) || self->pass != ps_session_get_pass (session);

  self->pass = ps_session_get_pass (session);
  if (is_relisted)
    list_rows (self, session);
  if (gtk_list_box_get_selected_row (self->rules) == NULL)
    return;
  if (is_new && !is_relisted)
    share_step (self, session, (changes & PS_VIEW_SCOPE) == 0);

  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->rules);
  const Item *item = get_item (row);

  if (item->kind == ITEM_WORK && (is_new || (changes & PS_VIEW_SELECTION)))
    show_partition (self, session, item->step, is_new);
  if (!is_new)
    return;

  if (item->has_changed || !is_relisted)
    {
      self->chosen = g_intern_string (gtk_widget_get_name (GTK_WIDGET (row)));
      self->chosen_step = item->recipe_step;
    }
  gtk_list_box_invalidate_filter (self->rules);
  show_item (self, ps_session_get_timing (session), item);
}

static void
ps_lowering_view_class_init (PsLoweringViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PS_VIEW_CLASS (klass)->refresh = ps_lowering_view_refresh;

  ps_view_class_set_template (klass, "ps-lowering-view");
  gtk_widget_class_bind_template_child (widget_class, PsLoweringView, rules);
  gtk_widget_class_bind_template_child (widget_class, PsLoweringView, title);
  gtk_widget_class_bind_template_child (widget_class, PsLoweringView, purpose);
  gtk_widget_class_bind_template_child (widget_class, PsLoweringView, conditions);
  gtk_widget_class_bind_template_child (widget_class, PsLoweringView, chart);
  gtk_widget_class_bind_template_child (widget_class, PsLoweringView, steps);
  gtk_widget_class_bind_template_child (widget_class, PsLoweringView, unfold);
  gtk_widget_class_bind_template_child (widget_class, PsLoweringView, n_folded);
}

static void
ps_lowering_view_init (PsLoweringView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_list_box_set_header_func (self->rules, update_header, NULL, NULL);
  gtk_list_box_set_filter_func (self->rules, is_unfolded, self, NULL);
}

GtkWidget *
ps_lowering_view_new (PsSession *session)
{
  return ps_view_new (ps_lowering_view_get_type (), session);
}
