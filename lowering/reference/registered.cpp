#include "lowering/reference/function_writer.h"

#include <llvm/ADT/STLExtras.h>

namespace unwindle::reference {

void Registered::add(Item item) {
  remove(item.site);
  items.insert(std::ranges::upper_bound(items, item), item);
}

void Registered::remove(Point site) {
  std::erase_if(items, [&](const Item& item) { return item.site == site; });
}

void Registered::doubt(Point site) {
  for (Item& item : items)
    item.isCertain &= item.site != site;
}

bool Registered::isCertain(Point site) const {
  auto found = std::ranges::find(items, site, &Item::site);
  return found != items.end() && found->isCertain;
}

bool Registered::join(const Registered& other) {
  std::vector<Item> before = items;
  for (Item& item : items)
    item.isCertain &= other.isCertain(item.site);
  for (const Item& item : other.items)
    if (std::ranges::count(before, item.site, &Item::site) == 0)
      add({item.body, item.site, false});
  return items != before;
}

std::vector<Point> Registered::newestFirst() const {
  std::vector<Point> sites;
  sites.reserve(items.size());
  for (const Item& item : llvm::reverse(items))
    sites.push_back(item.site);
  return sites;
}

} // namespace unwindle::reference
