//! Tells the linker that Node supplies the N-API.

fn main() {
    napi_build::setup();
}
