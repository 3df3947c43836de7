#pragma once

#include "read/files.h"
#include "read/text.h"
#include "scene/lights.h"

namespace lambent {

/// EULUMDAT if the file's extension is .ldt, and otherwise IES.
Photometry read_photometry(const Path& file);

/// IES LM-63, of any year. Types A and B are resampled to type C, aimed at the nadir.
Photometry parse_ies(const Text& text);
Photometry parse_eulumdat(const Text& text);

/// Lumens.
double flux_of(const Photometry& photometry);

/// Completes a table of planes in any order to a rising one from 0 to 360 degrees, adding the planes' mirror images
/// about the C0-C180 and the C90-C270 plane where asked. Fails if it gives no light.
Photometry all_around(const Text& text, const Photometry& planes, bool mirror_c0, bool mirror_c90);

}  // namespace lambent
