#include "core/drivers/discovery.hpp"

#include <algorithm>
#include <filesystem>

#include "core/settings/settings.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace clshim::drivers {
namespace {

namespace fs = std::filesystem;

// The user's own value, if a launcher has put it aside.
std::string loader_variable(const std::string& name) {
    const char* saved = getenv((std::string(saved_variable_prefix) + name).c_str());
    const char* value = saved != nullptr ? saved : getenv(name.c_str());
    return value != nullptr ? value : "";
}

Listing read_icd_file(const std::string& path) {
    const std::string text = read_text_file(path, 1 << 16);
    const auto lines = split(trim(text), "\r\n");
    if (lines.empty()) throw Error("{} is empty; it should name a driver's library", path);
    return {std::string(trim(lines[0])), path};
}

std::vector<Listing> read_vendor_directory(const std::string& directory) {
    std::vector<std::string> files;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(directory, absent)) {
        if (entry.path().extension() == ".icd") files.push_back(entry.path());
    }
    std::ranges::sort(files);
    std::vector<Listing> listings;
    for (const std::string& file : files) {
        try {
            listings.push_back(read_icd_file(file));
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): loaders pass over such a file too.
        }
    }
    return listings;
}

std::string file_name(const std::string& path) {
    return lowercase(fs::path(path).filename().string());
}

void add_new(std::vector<Listing>& listings, const std::vector<Listing>& more) {
    for (const Listing& listing : more) {
        const bool known = std::ranges::count(listings, listing.library, &Listing::library) > 0;
        if (!known && !file_name(listing.library).starts_with("libclshim"))
            listings.push_back(listing);
    }
}

std::vector<Listing> default_listings() {
    const std::string chosen = loader_variable("OPENCL_VENDOR_PATH");
    std::vector<Listing> listings;
    add_new(listings, read_vendor_directory(chosen.empty() ? "/etc/OpenCL/vendors" : chosen));
    // Conda's loader has a directory of its own.
    if (const char* conda = getenv("CONDA_PREFIX"); conda != nullptr && chosen.empty()) {
        add_new(listings, read_vendor_directory(std::string(conda) + "/etc/OpenCL/vendors"));
    }
    return listings;
}

// ocl-icd also takes a file or a library here.
std::vector<Listing> vendor_listings(const std::string& vendors) {
    std::error_code absent;
    if (vendors.empty()) return default_listings();
    if (fs::is_directory(vendors, absent)) return read_vendor_directory(vendors);
    if (vendors.ends_with(".icd")) {
        for (const auto& file : {fs::path("/etc/OpenCL/vendors") / vendors, fs::path(vendors)}) {
            if (fs::exists(file, absent)) return {read_icd_file(file)};
        }
        return {};
    }
    const bool is_library = vendors.find('/') == std::string::npos || fs::exists(vendors, absent);
    return is_library ? std::vector<Listing>{{vendors, "OCL_ICD_VENDORS"}} : std::vector<Listing>{};
}

std::string short_name(const Listing& listing) {
    const bool from_file = listing.listed_in.ends_with(".icd");
    return file_name(from_file ? fs::path(listing.listed_in).stem().string() : listing.library);
}

Listing resolve_name(const std::string& name) {
    std::vector<Listing> known = discover();
    // OCL_ICD_VENDORS may well point to clshim.
    add_new(known, default_listings());
    std::vector<std::string> names(known.size());
    std::ranges::transform(known, names.begin(), short_name);
    const std::string wanted = lowercase(name);
    // "pocl" is also a part of "pocl-debug".
    for (std::size_t i = 0; i < known.size(); ++i)
        if (names[i] == wanted) return known[i];
    for (std::size_t i = 0; i < known.size(); ++i) {
        if ((names[i] + ' ' + file_name(known[i].library)).find(wanted) != std::string::npos)
            return known[i];
    }
    // Containers often have this library and no .icd file for it.
    if (wanted == "nvidia") return {"libnvidia-opencl.so.1", ""};
    const std::vector<std::string_view> installed(names.begin(), names.end());
    throw Error("there is no driver named '{}'; {}", name,
                installed.empty() ? "none is installed"
                                  : "installed: " + list_text(installed, "and"));
}

} // namespace

std::vector<Listing> discover() {
    std::vector<Listing> listings;
    const std::string libraries = loader_variable("OCL_ICD_FILENAMES");
    for (const auto library : split(libraries, ":"))
        add_new(listings, {{std::string(library), "OCL_ICD_FILENAMES"}});
    add_new(listings, vendor_listings(loader_variable("OCL_ICD_VENDORS")));
    return listings;
}

std::vector<Listing> resolve(const std::vector<std::string>& names) {
    std::vector<Listing> listings;
    for (const std::string& name : names) {
        if (name == "all") {
            add_new(listings, discover());
            if (listings.empty()) listings = default_listings();
        } else if (lowercase(name).ends_with(".icd")) {
            listings.push_back(read_icd_file(name));
        } else if (name.find('/') != std::string::npos || name.find(".so") != std::string::npos) {
            listings.push_back({name, ""});
        } else {
            listings.push_back(resolve_name(name));
        }
    }
    return listings;
}

} // namespace clshim::drivers
