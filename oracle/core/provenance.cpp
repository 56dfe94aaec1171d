#include "oracle/core/provenance.h"

namespace unwindle::core {

ObjectKind kindOf(Rule rule) {
  switch (rule) {
  case Rule::ScopeExit:
  case Rule::Unwinding:
  case Rule::CleanupAttribute: return ObjectKind::Variable;
  case Rule::Parameter:
  case Rule::CalleeParameter:
  case Rule::CatchParameter: return ObjectKind::Parameter;
  case Rule::ReturnedObject: return ObjectKind::Result;
  case Rule::ConstructedSubobject:
  case Rule::DestroyedSubobject:
  case Rule::DelegatedObject: return ObjectKind::Subobject;
  case Rule::AggregateElement:
  case Rule::ArrayElement: return ObjectKind::Element;
  case Rule::NewStorage:
  case Rule::DeleteStorage:
  case Rule::ExceptionStorage: return ObjectKind::Storage;
  case Rule::ExceptionObject:
  case Rule::Handler: return ObjectKind::Exception;
  case Rule::Finally: return ObjectKind::Finally;
  case Rule::CoroutineState: return ObjectKind::Coroutine;
  case Rule::StaticObject:
  case Rule::StaticGuard: return ObjectKind::Static;
  default: return isTemporary(rule) ? ObjectKind::Temporary : ObjectKind::None;
  }
}

} // namespace unwindle::core
