/* Lowering: the rules that a pass met, in order, and for the chosen one its conditions and the
 * tensor before and after. The last row is the program that came of them. After an edit, a rule
 * whose outcome changed is marked and shown. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/ui/views/ps-view-types.h"
#include "app/ui/widgets/ps-chart-view.h"
#include "app/ui/widgets/ps-facts.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-wording.h"
#include "sim/trace/ps-inspect.h"

#include <glib/gi18n.h>

#define MAX_ITEMS (PS_MAX_DECISIONS * 3 * PS_MAX_RECIPE_STEPS + 1)

typedef struct
{
  const PsDecision *decision; /* NULL for the program */
  const PsStage *stage;       /* NULL for a rule of the pass */
  gboolean has_changed;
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

  Item items[MAX_ITEMS];
  guint n_items;
  const char *chosen; /* the widget name of the row that was shown last; interned */
  PsSlice slice;      /* of the program's chart */
};

G_DEFINE_FINAL_TYPE (PsLoweringView, ps_lowering_view, PS_TYPE_VIEW)

static GtkWidget *
new_mark (gboolean is_yes, const char *no_icon, const char *no_style, const char *meaning)
{
  GtkWidget *mark = g_object_new (
      GTK_TYPE_IMAGE, "icon-name", is_yes ? "object-select-symbolic" : no_icon, "tooltip-text",
      meaning, "css-classes", (const char *[]){ is_yes ? "success" : no_style, NULL }, NULL);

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

static GtkWidget *
new_row (const Item *item, const PsPass *pass)
{
  const PsDecision *decision = item->decision;
  gboolean applied = decision == NULL || decision->applied;
  g_autofree char *summary = decision != NULL ? summarise (decision) : NULL;
  g_autofree char *name = g_strconcat (
      "rule-", decision != NULL ? ps_rule_to_string (decision->rule) : "program", NULL);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  GtkWidget *lines = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  gtk_box_append (GTK_BOX (box), new_mark (applied, "list-remove-symbolic", "dim-label",
                                           applied ? _ ("Applied") : _ ("Not applied")));
  gtk_box_append (GTK_BOX (box), lines);
  gtk_box_append (GTK_BOX (lines), new_label (decision != NULL ? ps_name_rule (decision->rule)
                                                               : ps_name_method (pass->method),
                                              applied ? "heading" : NULL, NULL));
  if (summary != NULL)
    {
      GtkWidget *label = new_label (summary, "caption", "dim-label");

      g_object_set (label, "wrap", FALSE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
      gtk_box_append (GTK_BOX (lines), label);
    }
  if (item->has_changed)
    gtk_box_append (GTK_BOX (lines),
                    new_label (_ ("Changed by the last edit"), "caption", "accent"));

  ps_widget_update_tooltip (box, summary);
  return g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "name", name, NULL);
}

static void
update_header (GtkListBoxRow *row, GtkListBoxRow *before, gpointer user_data)
{
  const char *section = g_object_get_data (G_OBJECT (row), "section");

  if (section != NULL && gtk_list_box_row_get_header (row) == NULL)
    gtk_list_box_row_set_header (row, new_label (section, "caption-heading", "dim-label"));
}

static void
add_item (PsLoweringView *self, Item item, const PsPass *pass, const char *section)
{
  GtkWidget *row = new_row (&item, pass);

  self->items[self->n_items++] = item;
  g_object_set_data (G_OBJECT (row), "section", (gpointer) section);
  gtk_list_box_append (self->rules, row);
}

static void
add_decisions (PsLoweringView *self, const PsPass *pass, const PsStage *stage,
               const PsComparison *edit)
{
  const PsDecisions *decisions = stage != NULL ? &stage->decisions : &pass->routes->decisions;
  const char *section = stage != NULL ? ps_name_role (stage->role) : _ ("Route");

  for (guint i = 0; i < decisions->n_items; i++)
    {
      Item item = { &decisions->items[i], stage };

      for (guint j = 0; edit != NULL && j < edit->changes->len; j++)
        {
          const PsPlanChange *change = &g_array_index (edit->changes, PsPlanChange, j);

          if (change->kind == PS_CHANGE_RULE && change->after.decision == item.decision)
            item.has_changed = TRUE;
        }

      add_item (self, item, pass, i == 0 ? section : NULL);
    }
}

/* A rule that has just changed; or else the one shown before, or the first that applied. */
static int
choose_row (PsLoweringView *self)
{
  int kept = -1;
  int applied = -1;

  for (int i = 0; i < (int) self->n_items; i++)
    {
      const Item *item = &self->items[i];
      GtkWidget *row = GTK_WIDGET (gtk_list_box_get_row_at_index (self->rules, i));

      if (item->has_changed)
        return i;
      if (kept < 0 && g_strcmp0 (gtk_widget_get_name (row), self->chosen) == 0)
        kept = i;
      if (applied < 0 && (item->decision == NULL || item->decision->applied))
        applied = i;
    }

  return kept >= 0 ? kept : applied;
}

static void
list_rules (PsLoweringView *self, PsSession *session)
{
  const PsTiming *timing = ps_session_get_timing (session);
  const PsTiming *previous = ps_session_get_previous_timing (session);
  const PsPass *pass = &timing->plan->passes[ps_session_get_pass (session)];
  g_autoptr (PsComparison) edit = previous != NULL ? ps_comparison_new (previous, timing) : NULL;

  clear_list (self->rules);
  self->n_items = 0;

  add_decisions (self, pass, NULL, edit);
  for (guint i = 0; i < pass->n_stages; i++)
    add_decisions (self, pass, &pass->stages[i], edit);
  add_item (self, (Item){ 0 }, pass, _ ("Result"));

  gtk_list_box_select_row (self->rules,
                           gtk_list_box_get_row_at_index (self->rules, choose_row (self)));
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

      gtk_box_append (GTK_BOX (box), new_mark (condition->holds, "window-close-symbolic", "error",
                                               condition->holds ? _ ("The condition is met")
                                                                : _ ("The condition is not met")));
      gtk_box_append (GTK_BOX (box), new_label (text, condition->holds ? NULL : "heading", NULL));
      gtk_list_box_append (self->conditions, g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box,
                                                           "activatable", FALSE, NULL));
    }
}

/* Moves the cut to the selection, and draws it again if it moved or `is_new`. */
static void
show_partition (PsLoweringView *self, PsSession *session, gboolean is_new)
{
  const PsPlan *plan = ps_session_get_plan (session);
  guint32 step = plan->passes[ps_session_get_pass (session)].lead_step;

  if (is_new)
    self->slice = ps_slice_default (plan, ps_inspect_result_tensor (plan, step));
  if (ps_slice_follow (&self->slice, plan, ps_session_get_selection (session)) || is_new)
    ps_chart_view_take_chart (self->chart, ps_partition_chart_new (plan, step, &self->slice));
}

static void
show_program (PsLoweringView *self, const PsTiming *timing, const PsPass *pass)
{
  const PsPlan *plan = timing->plan;

  gtk_label_set_text (self->title, ps_name_method (pass->method));
  gtk_label_set_text (self->purpose, ps_purpose_method (pass->method));

  ps_facts_add_row (self->steps,
                    (const char *[]){ _ ("Step"), _ ("Busy tiles"), _ ("Modelled cycles"), NULL },
                    ps_purpose_figure_kind (PS_FIGURE_MODELLED), "heading");
  for (guint32 step = plan->program.passes[pass->id].steps.first;
       step
       < plan->program.passes[pass->id].steps.first + plan->program.passes[pass->id].steps.count;
       step++)
    ps_facts_add_row (self->steps,
                      (const char *[]){ ps_step_get_label (&plan->program, step),
                                        ps_word_count (timing->steps[step].n_busy_tiles).str,
                                        ps_word_count (timing->steps[step].cycles).str, NULL },
                      NULL, NULL);
  ps_facts_finish (self->steps);
}

static void
ps_lowering_view_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsLoweringView *self = PS_LOWERING_VIEW (view);
  const PsTiming *timing = ps_session_get_timing (session);

  if (changes & PS_VIEW_SCOPE)
    list_rules (self, session);

  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->rules);

  if (row == NULL)
    return;

  const Item *item = &self->items[gtk_list_box_row_get_index (row)];
  gboolean is_new = (changes & (PS_VIEW_SCOPE | PS_VIEW_CONTROLS)) != 0;

  if (item->decision == NULL && (is_new || (changes & PS_VIEW_SELECTION)))
    show_partition (self, session, is_new);
  if (!is_new)
    return;

  if (item->has_changed || (changes & PS_VIEW_SCOPE) == 0)
    self->chosen = g_intern_string (gtk_widget_get_name (GTK_WIDGET (row)));
  clear_list (self->conditions);

  gtk_widget_set_visible (GTK_WIDGET (self->conditions),
                          item->decision != NULL && item->decision->n_conditions > 0);
  gtk_widget_set_visible (GTK_WIDGET (self->steps), item->decision == NULL);
  if (item->decision != NULL)
    show_rule (self, timing->plan, item->decision);
  else
    show_program (self, timing, &timing->plan->passes[ps_session_get_pass (session)]);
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
}

static void
ps_lowering_view_init (PsLoweringView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_list_box_set_header_func (self->rules, update_header, NULL, NULL);
}

GtkWidget *
ps_lowering_view_new (PsSession *session)
{
  return ps_view_new (ps_lowering_view_get_type (), session);
}
