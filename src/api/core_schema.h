// The shapes of Kubernetes' own types, as deep as we read them.
#pragma once

#include "api/shape.h"

namespace heliostat {

Shape MetadataShape();
Shape EnvShape();
Shape ResourcesShape();
Shape PodTemplateShape();
Shape ConfigMapShape();
Shape SecretShape();

// A whole object with these fields beside its type and metadata.
Shape ObjectShape(Shape::Members members);

}  // namespace heliostat
