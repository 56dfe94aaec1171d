// GCC's bugs with the cleanups of what is only partly built: aggregates, arrays and new storage.

#include "harness/known/gcc_models.h"

namespace unwindle::known::gcc {

using namespace core;
using enum SourceConstruct;

namespace {

bool isNestedList(Site site) {
  return as<Cleanup>(site) && isIn(site, BareList) && !isIn(site, ArrayObject) &&
         !isIn(site, ListAfterComma);
}

/// The statements that withdraw the members of a nested list, just before its own cleanup.
std::vector<Site> cancelsOfMembers(const Editor& editor, Site list) {
  std::vector<Site> cancels;
  for (Site site : llvm::reverse(editor.inside(editor.parentOf(list)))) {
    if (!editor.precedes(site, list))
      continue;
    if (!as<Cancel>(site) || site->provenance.lists != list->provenance.lists + 1)
      break;
    cancels.push_back(site);
  }
  return cancels;
}

/// Where the outermost of the lists around a nested one ends.
Site endOfNest(const Editor& editor, Site list) {
  Site cancel = editor.cancelsOf(list)[0];
  for (Site site : editor.restOf(editor.parentOf(cancel), cancel))
    if (!as<Cancel>(site))
      return isNestedList(site) && llvm::is_contained(cancelsOfMembers(editor, site), cancel)
                 ? endOfNest(editor, site)
                 : cancel;
  return cancel;
}

/// GCC takes a list with a constant in it for a constant member, which gets its cleanup here.
Site nextComputedElement(const Editor& editor, Site list) {
  if (!isIn(list, PartlyConstant))
    return nullptr;
  for (Site site : editor.between(list, editor.cancelsOf(list)[0])) {
    if (isIn(site, ComputedElement) && site->provenance.olderLists == list->provenance.lists)
      return site;
    if (isIn(site, BareList) && !isIn(site, PartlyConstant) &&
        site->provenance.lists == list->provenance.lists)
      break;
  }
  return nullptr;
}

void flatten(Editor& editor, Site list, Register isFlat) {
  Block withdrawals;
  editor.unless(isFlat, list);
  for (Site cancel : cancelsOfMembers(editor, list)) {
    editor.unless(isFlat, cancel);
    withdrawals.push_back(*cancel);
  }
  if (Site element = nextComputedElement(editor, list)) {
    Statement whole =
        editor.newCleanup(RunsOn::All, editor.ownerOf(list), editor.copyOf(cleanupAt(list).body));
    editor.before(element, Editor::when(isFlat, {whole}));
    withdrawals.push_back({Cancel{cleanupAt(&whole).id}});
  }
  editor.after(endOfNest(editor, list), Editor::when(isFlat, withdrawals));
}

bool isInDefault(Site site) { return isIn(site, DefaultArgument) || isIn(site, DefaultMember); }

} // namespace

void flattenNestedLists(Editor& editor) {
  llvm::SmallDenseMap<Site, Register> flags;
  for (Site list : editor.cleanups(Rule::AggregateElement)) {
    if (!isNestedList(list))
      continue;
    auto [flag, isNew] = flags.try_emplace(editor.ownerOf(list));
    if (isNew)
      flag->second = editor.wrongThroughout(editor.ownerOf(list));
    flatten(editor, list, flag->second);
  }
}

void repeatFinishedRows(Editor& editor) {
  for (Site matrix : editor.cleanups(Rule::AggregateElement)) {
    if (!isIn(matrix, Matrix))
      continue;
    for (Site row : editor.between(matrix, editor.cancelsOf(matrix)[0]))
      if (row->provenance.object == ObjectKind::ArrayPart &&
          row->provenance.lists == matrix->provenance.lists + 1 &&
          editor.ownerOf(row) == editor.ownerOf(matrix))
        editor.keepForUnwinding(row, editor.cancelsOf(row)[0]);
  }
}

void leakListAfterComma(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::AggregateElement))
    if (isIn(cleanup, ListAfterComma))
      editor.lose(cleanup, RunsOn::Unwinding);
}

void leakNewInDefault(Editor& editor) {
  for (Site cleanup : editor.cleanups({Rule::NewStorage, Rule::AggregateElement}))
    if (isInDefault(cleanup) &&
        (cleanupAt(cleanup).rule == Rule::NewStorage || isIn(cleanup, NewArray)))
      editor.lose(cleanup, RunsOn::Unwinding);
}

void leakExceptionInDefault(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::ExceptionStorage))
    if (isInDefault(cleanup))
      editor.lose(cleanup, RunsOn::Unwinding);
}

void keepFinishedNewArray(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::AggregateElement))
    if (isIn(cleanup, NewArray) && !isInDefault(cleanup))
      editor.keepForUnwinding(cleanup, editor.cancelsOf(cleanup)[0]);
}

} // namespace unwindle::known::gcc
