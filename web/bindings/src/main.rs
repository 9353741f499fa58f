//! `bindings MODULE FOLDER` writes a WebAssembly module's JavaScript and TypeScript halves, and the module packed with xz.
//!
//! That is a fifth smaller than what gzip makes of it, and does not depend on the server.

mod order;

use std::collections::HashMap;
use std::error::Error;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use lzma_rust2::{CheckType, XzOptions, XzWriter};
use walrus::ModuleConfig;
use wasm_bindgen_cli_support::Bindgen;
use wasmparser::{Parser, Payload};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { return Err("give a module and a folder".into()) };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("core").web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.generate(folder)?;

    let file = Path::new(folder).join("core_bg.wasm");
    let (bytes, mut bodies) = (std::fs::read(&file)?, Vec::new());
    for payload in Parser::new(0).parse_all(&bytes) {
        if let Payload::CodeSectionEntry(body) = payload? {
            bodies.push(body.as_bytes());
        }
    }
    let order = order::by_likeness(&bodies);
    let mut config = ModuleConfig::new();
    config.generate_name_section(false).generate_producers_section(false);
    config.function_order(move |_, functions| {
        // Ids ascend in the order of the file.
        functions.sort_by_key(|function| function.id());
        let ranks: HashMap<_, _> = order.iter().map(|&place| functions[place].id()).zip(0..).collect();
        functions.sort_by_key(|function| ranks[&function.id()]);
    });

    let mut options = XzOptions::with_preset(6);
    options.set_check_sum_type(CheckType::Crc32);
    let mut packed = XzWriter::new(File::create(file.with_extension("wasm.xz"))?, options)?;
    packed.write_all(&config.parse(&bytes)?.emit_wasm())?;
    packed.finish()?;
    Ok(())
}
